#include "histocut/cutout/correction.hpp"

#include <algorithm>
#include <cmath>

#include "histocut/core/math.hpp"
#include "histocut/cutout/appearance.hpp"
#include "histocut/cutout/placement.hpp"
#include "histocut/cutout/refine.hpp"
#include "histocut/image/distance.hpp"
#include "histocut/image/runs.hpp"

namespace histocut {
namespace {

constexpr int64_t scenePixels = 30000;
constexpr int firstMargin = 48;
constexpr float marginInDepths = 3;
constexpr int rounds = 2;

/// Throughout, "object" means the stroke's side, so that one code serves both labels.
class Corrector {
 public:
  Corrector(const Pyramid& pyramid, const Evidence& evidence, const Mask& mask, const Patch& stroke,
            uint8_t label)
      : pyramid_(pyramid),
        evidence_(evidence),
        mask_(mask),
        label_(label),
        side_(label == objectMark ? 255 : 0) {
    Mask wrong = mask.crop(stroke.area);
    std::ranges::transform(
        wrong.data, stroke.values.data, wrong.data.begin(),
        [&](uint8_t side, uint8_t painted) { return painted != 0 && side != side_ ? 255 : 0; });
    for (const Run& run : findRuns(wrong)) {
      seeds_.push_back(run.bounds().shifted(stroke.area.left, stroke.area.top));
      seedBounds_ = seedBounds_.hull(seeds_.back());
    }
    // The box holds the object in, until a stroke says that it goes further.
    const bool boxed =
        label == objectMark && evidence.box && evidence.box->hull(seedBounds_) == *evidence.box;
    reach_ = boxed ? *evidence.box : pyramid.bounds();
  }

  Patch run(const CutoutOptions& options, Team& team, const Progress& progress) const {
    if (seeds_.empty()) return {};
    for (int margin = firstMargin;; margin *= 2) {
      const Rect area = seedBounds_.grown(margin).intersection(pyramid_.bounds());
      const bool whole = area == pyramid_.bounds();
      const int level = levelWithin(area, scenePixels);
      const Window window{level, atLevel(area, level)};
      const Mask own = settled(window);
      const Mask seeds = seedsIn(window);
      const Plane<float> distances = signedDistance(own);
      const float depth = depthOfSeeds(seeds, distances);
      if (!whole && marginInDepths * depth * static_cast<float>(1 << level) > static_cast<float>(margin))
        continue;

      progress.report(0);
      const Scene scene(pyramid_, window, correctionRecipe.scene, Adjustments(options));
      const Mask gained = solve(scene, own, seeds, distances, depth);
      if (pyramid_.reachesEdge(window, window.toLevel(boundsOf(gained)))) continue;
      return toFullSize(scene.adjustments, window, gained, team, progress);
    }
  }

 private:
  /// The pixels that are on the stroke's side already.
  Mask settled(const Window& window) const {
    Mask own = sampleCentres(mask_, window);
    const uint8_t flip = ~side_;
    for (uint8_t& side : own.data) side ^= flip;
    return own;
  }

  Mask seedsIn(const Window& window) const {
    Mask seeds(window.width(), window.height());
    for (const Rect& run : seeds_) seeds.fill(window.touching(run), 255);
    return seeds;
  }

  /// What may not change: the stroke, its side, the other side's marks and what lies out of reach.
  Plane<uint8_t> constraints(const Window& window, const Mask& own, const Mask& seeds) const {
    Plane<uint8_t> marks = reduceMarks(evidence_.marks, window);
    const uint8_t label = label_;
    for (size_t i = 0; i < marks.data.size(); ++i) {
      const uint8_t opposed = marks.data[i] != unmarked && marks.data[i] != label ? backgroundMark : unmarked;
      marks.data[i] = (own.data[i] | seeds.data[i]) != 0 ? objectMark : opposed;
    }
    markOutside(marks, window, reach_);
    markTransparent(marks, pyramid_, window);
    return marks;
  }

  /// How far the stroke gets from the present boundary, which hints at the size of the mistake.
  static float depthOfSeeds(const Mask& seeds, const Plane<float>& distances) {
    float depth = 2;
    for (const Run& run : findRuns(seeds)) {
      for (int x = run.left; x < run.right; ++x) depth = std::max(depth, distances(x, run.y));
    }
    return std::min(depth, static_cast<float>(std::max(seeds.width, seeds.height)) / 2);
  }

  /// How likely each pixel is to be part of the mistake, from where it lies.
  static Plane<float> placementGains(const Scene& scene, const Plane<uint8_t>& marks, const Mask& seeds,
                                     const Plane<float>& distances, float depth) {
    const CorrectionRecipe recipe = correctionRecipe;
    Plane<float> fromStroke(scene.width(), scene.height());
    Plane<float> fromTrusted = fromStroke;
    for (size_t i = 0; i < marks.data.size(); ++i) {
      fromStroke.data[i] = seeds.data[i] != 0 ? 0 : unreached;
      const bool trusted = marks.data[i] == unmarked && distances.data[i] > recipe.trustedDepth * depth;
      fromTrusted.data[i] = marks.data[i] == backgroundMark ? 0
                            : trusted                       ? recipe.trustedDistance
                                                            : recipe.doubtedDistance;
    }
    const EdgePlanes steps = scene.steps(scene.squares, expectedSize(depth));
    fromStroke = geodesicDistance(std::move(fromStroke), steps);
    fromTrusted = geodesicDistance(std::move(fromTrusted), steps);

    Plane<float> gains = signedDistance(seeds);
    const PlacementRecipe& placement = recipe.scene.placement;
    for (size_t i = 0; i < gains.data.size(); ++i) {
      const float straight = std::max(gains.data[i], 0.0F) / depth;
      const float gain = placement.bias +
                         placement.geodesicRatio * nearnessRatio(fromStroke.data[i], fromTrusted.data[i]) +
                         recipe.nearPull * quickExp(-fromStroke.data[i] / recipe.nearRange) +
                         recipe.straightPull / (1 + recipe.straightFalloff * straight * straight) -
                         recipe.depthCost * std::min(std::max(distances.data[i], 0.0F) / depth, 4.0F);
      gains.data[i] = scene.adjustments.position * gain;
    }
    return gains;
  }

  static float expectedSize(float depth) { return 10 * std::sqrt(depth * std::sqrt(depth / 10)); }

  /// The pixels of the scene that change side.
  Mask solve(const Scene& scene, const Mask& own, const Mask& seeds, const Plane<float>& distances,
             float depth) const {
    const Plane<uint8_t> marks = constraints(scene.window, own, seeds);
    const Plane<float> placement = placementGains(scene, marks, seeds, distances, depth);
    Plane<float> belief =
        beliefFrom(placement, scene.recipe.schedule.firstSharpness, correctionRecipe.firstBias);
    GridCut graph = scene.graph(expectedSize(depth));
    for (int round = 1;; ++round) {
      Membership membership(scene, marks, belief);
      for (size_t i = 0; i < own.data.size(); ++i) {
        membership.object.data[i] *= (own.data[i] & ~seeds.data[i]) != 0
                                         ? correctionRecipe.settledWeight / scene.recipe.color.markWeight
                                         : 1;
      }
      const Appearance appearance(scene, membership);
      Mask gained = graph.solve(appearance.addGains(placement), marks);
      keepGained(gained, own, seeds);
      if (round == rounds) return gained;
      belief = beliefIn(gained);
    }
  }

  /// Turns a cut into the change that it makes, without the pieces that the stroke does not touch.
  static void keepGained(Mask& cut, const Mask& own, const Mask& seeds) {
    for (size_t i = 0; i < cut.data.size(); ++i) cut.data[i] = (cut.data[i] & ~own.data[i]) | seeds.data[i];
    keepPiecesTouching(cut, seeds);
  }

  Patch toFullSize(const Adjustments& user, Window window, Mask gained, Team& team,
                   const Progress& progress) const {
    constexpr int leeway = 3;
    while (window.level > 0) {
      const Rect busy = boundsOf(gained).grown(leeway + 3).intersection(gained.bounds());
      gained = gained.crop(busy);
      window = window.within(busy);
      // The old boundary is known more finely than the change, which must close up to it.
      Mask covered = settled(window);
      const Mask allowed = dilated(gained, leeway);
      for (size_t i = 0; i < covered.data.size(); ++i) covered.data[i] |= gained.data[i];

      window = pyramid_.finer(window);
      const Mask own = settled(window);
      const Mask seeds = seedsIn(window);
      Plane<uint8_t> marks = constraints(window, own, seeds);
      std::ranges::transform(
          marks.data, doubled(allowed, window.width(), window.height()).data, marks.data.begin(),
          [](uint8_t mark, uint8_t near) { return mark == unmarked && near == 0 ? backgroundMark : mark; });
      Mask guess = doubled(covered, window.width(), window.height());
      imposeMarks(guess, marks);
      gained =
          refine(pyramid_, window, std::move(guess), marks, user, team, levelShare(progress, window.level));
      keepGained(gained, own, seeds);
    }

    Patch patch{mask_.crop(window.area), window.area};
    for (size_t i = 0; i < gained.data.size(); ++i)
      patch.values.data[i] = gained.data[i] != 0 ? side_ : patch.values.data[i];
    return patch;
  }

  const Pyramid& pyramid_;
  const Evidence& evidence_;
  const Mask& mask_;
  uint8_t label_;
  uint8_t side_;
  std::vector<Rect> seeds_;  ///< The runs of the stroke that are on the wrong side.
  Rect seedBounds_;
  Rect reach_;
};

}  // namespace

Patch correct(const Pyramid& pyramid, const Evidence& evidence, const Mask& mask, const Patch& stroke,
              uint8_t label, const CutoutOptions& options, Team& team, const Progress& progress) {
  return Corrector(pyramid, evidence, mask, stroke, label).run(options, team, progress);
}

}  // namespace histocut
