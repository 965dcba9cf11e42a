#include "histocut/editor/correction.hpp"

#include <algorithm>
#include <cmath>

#include "histocut/image/distance.hpp"
#include "histocut/network/network.hpp"

#include "histocut/image/marks.hpp"

namespace histocut::detail {
namespace {

using namespace region;
using network::viewSide;

/// A stroke, and the object that it corrects.
class Correction {
 public:
  Correction(const Hints& hints, const Plane<uint8_t>& labels, const Patch& stroke, uint8_t mark)
      : hints_(hints),
        labels_(labels),
        mark_(mark),
        side_(mark == objectMark ? 255 : 0),
        object_(boundsOf(labels, hints.label)) {
    Mask wrong = maskIn({0, stroke.area});
    std::ranges::transform(
        wrong.data, stroke.values.data, wrong.data.begin(),
        [&](uint8_t side, uint8_t painted) { return painted != 0 && side != side_ ? 255 : 0; });
    for (const Run& run : findRuns(wrong)) {
      seeds_.push_back(run.bounds().shifted(stroke.area.left, stroke.area.top));
      seedBounds_ = seedBounds_.hull(seeds_.back());
    }
    // The box holds the object in, until a stroke says that it goes further.
    if (hints.box && !hints.box->contains(mark == objectMark ? seedBounds_ : object_)) hints_.box.reset();
  }

  bool isNeeded() const { return !seeds_.empty(); }

  /// The network looks again with the mask as its guess, and its change at the stroke is then cut.
  Region run(const Weights& weights, Team& team, const Progress& progress) const {
    const Rect limit = hints_.box.value_or(labels_.bounds());
    for (Rect area = firstArea();; area = framed(area, 0.75, labels_.bounds())) {
      progress.report(0);
      const Plane<float> guess = coverage(area);
      Hints seen = hints_;
      if (!area.contains(limit)) seen.box.reset();
      Cue cue{look(seen, area, guess, Mirror::No, team)};
      const Mask before = above(guess, 0.5F);
      Mask after = above(cue.logOdds.values);
      // Once most of the object is gone, the old mask may be all that holds up the rest, so that becomes
      // doubtful.
      if (side_ == 0 && 2 * std::ranges::count(after.data, 255) < std::ranges::count(before.data, 255)) {
        Plane<float> doubtful = toProbabilities(cue.logOdds.values);
        for (float& probability : doubtful.data) probability *= 0.4F;
        cue.logOdds = look(seen, area, std::move(doubtful), Mirror::Yes, team);
        after = above(cue.logOdds.values);
      }
      for (size_t i = 0; i < after.data.size(); ++i)
        after.data[i] = after.data[i] == side_ ? side_ : before.data[i];
      const Mask change = changeAt(seedsIn(area, viewSide, viewSide), before, after);
      if (!cue.logOdds.cutsOff(change, limit)) return cut(cue, change, weights, team, progress);
    }
  }

 private:
  Mask maskIn(const Window& window) const {
    return whereMarked(sampleCentres(labels_, window), hints_.label);
  }

  /// The share of each of the network's pixels that the mask covers.
  Plane<float> coverage(const Rect& area) const {
    const int level = levelWithin(area, 9 * viewSide * viewSide);
    const Window window = windowOn(area, level);
    return resample(indicator(maskIn(window)), window.imageArea(), area, viewSide, viewSide);
  }

  Mask seedsIn(const Rect& area, int width, int height) const {
    Mask seeds(width, height);
    for (const Rect& run : seeds_) seeds.fill(rescaledRect(run, area, seeds.bounds()), 255);
    return seeds;
  }

  /// The whole object, unless the stroke is so near its boundary that the mistake would be lost in that view.
  Rect firstArea() const {
    const Rect image = labels_.bounds();
    if (object_.empty()) return image;
    const Rect whole = hints_.box ? framed(hints_.box->hull(object_), boxMargin, image)
                                  : framed(object_.hull(seedBounds_), answerMargin, image);

    const int level = levelWithin(whole, viewSide * viewSide);
    const Window window = windowOn(whole, level);
    const Plane<float> distances = chamferDistance(whereMarked(maskIn(window), side_));
    float depth = 1;
    for (const Run& run : findRuns(seedsIn(window.imageArea(), window.width(), window.height()))) {
      for (int x = run.left; x < run.right; ++x) depth = std::max(depth, distances(x, run.y));
    }
    constexpr float reachInDepths = 10;
    const int reach = std::max(viewSide / 2, roundTo(reachInDepths * std::min(depth, 1e2F)) << level);
    return seedBounds_.grown(reach).intersection(whole);
  }

  Region cut(const Cue& cue, const Mask& change, const Weights& weights, Team& team,
             const Progress& progress) const {
    const ScaledMap room{cue.logOdds.area, indicator(change)};
    const auto constraints = [&](const Window& window) {
      Plane<uint8_t> marks = hints_.constraints(window);
      if (hints_.box) markOutside(marks, window, {&*hints_.box, 1});
      const Mask present = maskIn(window);
      const Mask open = above(room.over(window, 0), 0.5F);
      const Mask seeds = seedsIn(window.imageArea(), window.width(), window.height());
      for (size_t i = 0; i < marks.data.size(); ++i) {
        const uint8_t held = present.data[i] != 0 ? objectMark : backgroundMark;
        const bool isFree =
            held != mark_ && open.data[i] != 0 && (marks.data[i] == unmarked || marks.data[i] == mark_);
        marks.data[i] = seeds.data[i] != 0 ? mark_ : isFree ? marks.data[i] : held;
      }
      return marks;
    };
    const RegionEnergy energy(hints_.pyramid, cue, weights);
    Region region = cutCoarseToFine(energy, room.imageBoundsOf(change), constraints, team, progress);

    Mask& changed = region.mask;
    std::ranges::transform(maskIn({0, region.area}).data, changed.data, changed.data.begin(), std::bit_xor());
    keepPiecesTouching(changed, seedsIn(region.area, changed.width, changed.height));
    return region;
  }

  Hints hints_;
  const Plane<uint8_t>& labels_;
  uint8_t mark_;
  uint8_t side_;
  Rect object_;              ///< The bounds of the object.
  std::vector<Rect> seeds_;  ///< The runs of the stroke that are on the wrong side.
  Rect seedBounds_;
};

}  // namespace

std::optional<Region> findCorrection(const Hints& hints, const Plane<uint8_t>& labels, const Patch& brushed,
                                     uint8_t mark, const Weights& weights, Team& team,
                                     const Progress& progress) {
  const Correction correction(hints, labels, brushed, mark);
  if (!correction.isNeeded()) return {};
  return correction.run(weights, team, progress);
}

}  // namespace histocut::detail
