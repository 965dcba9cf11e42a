#include "histocut/segment/segment.hpp"

#include <algorithm>

#include "histocut/core/error.hpp"
#include "histocut/core/math.hpp"
#include "histocut/problem/evidence.hpp"
#include "histocut/region/minimise.hpp"
#include "histocut/segment/background.hpp"

namespace histocut {
namespace {

using namespace region;

struct Object {
  uint8_t label;
  std::optional<Rect> box;
  Cue cue{};
};

Weights weightsFor(const SegmentOptions& options) {
  const CutoutOptions weights{.smoothness = options.smoothness,
                              .histogramWeight = options.histogramWeight,
                              .dataWeight = options.dataWeight,
                              .bins = options.bins,
                              .connectivity = options.connectivity,
                              .contrast = options.contrast,
                              .maxIterations = options.maxIterations};
  requireWeights(weights);
  return Weights().with(weights);
}

std::vector<Object> readBoxes(const SegmentOptions& options, const Rect& image) {
  if (std::ssize(options.boxes) > maxSegmentBoxes)
    fail(ErrorCode::TooLarge, {"there are ", options.boxes.size(), " boxes; the limit is ", maxSegmentBoxes});
  std::vector<Object> objects;
  for (const auto& [label, box] : options.boxes) {
    if (label < 1 || label > 255)
      failInvalid({"boxes[", objects.size(), "].label is ", label, "; it must be from 1 to 255"});
    if (label == options.background)
      failInvalid({"boxes[", objects.size(), "].label is ", label,
                   ", which is the background; a box holds an object"});
    objects.push_back({static_cast<uint8_t>(label), readBox(box, image)});
  }
  return objects;
}

/// An object's log-odds against its strongest rival: the background, or an object that is yet to be cut.
/// Objects that have been cut own their pixels already, and leave the doubtful ones beside them to this one.
Cue contested(const std::vector<Object>& objects, size_t index) {
  constexpr float leastRival = 0.02F;
  constexpr float laterRival = 0.3F;  // A larger object's claim counts for less.
  Cue cue = objects[index].cue;
  View& odds = cue.odds;
  const Plane<float> own = toProbabilities(odds.values);
  std::vector<float> claimed = own.data;
  std::vector<float> rival(claimed.size());
  for (size_t other = 0; other < objects.size(); ++other) {
    const View& theirs = objects[other].cue.odds;
    if (objects[other].label == objects[index].label || theirs.area.intersection(odds.area).empty()) continue;
    const float strength = other < index ? 0 : laterRival;
    const Plane<float> claims = toProbabilities(theirs.movedTo(odds.area, ruledOut).values);
    for (size_t i = 0; i < claimed.size(); ++i) {
      claimed[i] += claims.data[i];
      rival[i] = std::max(rival[i], strength * claims.data[i]);
    }
  }
  for (size_t i = 0; i < claimed.size(); ++i) {
    const float alone = std::max(1 - own.data[i], leastRival);
    odds.values.data[i] += quickLog(alone / std::max({1 - claimed[i], rival[i], leastRival}));
  }
  return cue;
}

/// Adds one object's energy and iterations to those of the objects before.
void accumulate(Convergence& all, const Convergence& one) {
  all.trace.resize(std::max(all.trace.size(), one.trace.size()), all.energy.total());
  for (size_t i = 0; i < all.trace.size(); ++i) all.trace[i] += one.trace[std::min(i, one.trace.size() - 1)];
  all.energy = all.energy + one.energy;
  all.trace.back() = all.energy.total();
  if (one.stop == Stop::MaxIterations) all.stop = one.stop;
}

Region cutObject(const Hints& hints, const Cue& cue, const Weights& weights, const Plane<uint8_t>& taken,
                 Team& team, const Progress& progress) {
  const RegionEnergy energy(hints.pyramid, cue, weights);
  Region found = minimise(energy, hints, &taken, team, progress);
  if (hints.box) return found;
  const Pieces pieces(found.mask);
  if (pieces.count() <= 1) return found;
  const std::vector<bool> kept =
      pieces.touching(whereMarked(hints.marks.seenBy(hints.label, {0, found.area}), objectMark));
  if (std::ranges::find(kept, false) == kept.end()) return found;
  pieces.paintAllBut(kept, found.mask, 0);
  found.energy = EnergyByCell(energy, found.area).update(found.mask, nullptr, team);
  found.trace.back() = found.energy.total();
  return found;
}

}  // namespace

SegmentResult segment(const ImageView& image, const SegmentOptions& options) {
  requireImage("image", image, maxSegmentPixels);
  const Weights weights = weightsFor(options);
  if (options.background) requireInRange("background", *options.background, 0, 255);
  std::vector<Object> objects = readBoxes(options, image.bounds());
  const LabelMarks marks(gatherMarks(image.width, image.height, options.marks, options.strokes, 255,
                                     "0 unmarked, or a label from 1 to 255"));
  if (marks.values().empty() && objects.empty())
    failInvalid({"nothing is marked; give boxes, or marks or strokes that fall on the image"});
  Team team(options.threads);
  const Progress progress(options.onProgress);
  progress.report(0);

  const Pyramid pyramid(image, team);
  const uint8_t background = options.background ? *options.background
                             : objects.empty()  ? backgroundLabel(pyramid, marks, team)
                                                : 0;
  for (const uint8_t label : marks.values()) {
    if (label != background && std::ranges::find(objects, label, &Object::label) == objects.end())
      objects.push_back({label, {}});
  }
  const auto hintsOf = [&](const Object& object) { return Hints{pyramid, marks, object.label, object.box}; };
  const auto shareOf = [&](size_t index, double from, double to) {
    const auto count = static_cast<double>(objects.size());
    const Progress share = progress.part(from, to).part(static_cast<double>(index) / count,
                                                        static_cast<double>(index + 1) / count);
    share.report(0);
    return share;
  };
  for (size_t i = 0; i < objects.size(); ++i) {
    objects[i].cue = locate(hintsOf(objects[i]), team, shareOf(i, 0, 0.5));
  }
  // Where two claim a pixel equally, the smaller tends to be in front, so it goes first.
  std::ranges::stable_sort(objects, {}, [](const Object& object) { return object.cue.odds.area.area(); });

  SegmentResult result{{noEnergy, Stop::Converged, {0}}, Plane<uint8_t>(image.width, image.height)};
  for (size_t i = 0; i < objects.size(); ++i) {
    const Region found = cutObject(hintsOf(objects[i]), contested(objects, i), weights, result.labels, team,
                                   shareOf(i, 0.5, 0.99));
    for (const Run& run : findRuns(found.mask))
      result.labels.fill(run.bounds().shifted(found.area.left, found.area.top), objects[i].label);
    accumulate(result, found);
  }
  for (uint8_t& label : result.labels.data) label = label == 0 ? background : label;
  progress.report(1);
  return result;
}

}  // namespace histocut
