#include "histocut/cutout/correction.hpp"

#include <algorithm>
#include <cmath>

#include "histocut/core/math.hpp"
#include "histocut/cutout/refine.hpp"
#include "histocut/image/blur.hpp"
#include "histocut/image/distance.hpp"
#include "histocut/image/runs.hpp"

namespace histocut {
namespace {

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

  Patch run(const CutoutOptions& options, const Progress& progress) const {
    if (seeds_.empty()) return {};
    for (int margin =
             roundTo(correction.reachRadius * std::sqrt(static_cast<float>(pyramid_.bounds().area()))) + 8;
         ; margin *= 2) {
      const Rect area = seedBounds_.grown(margin).intersection(pyramid_.bounds());
      const bool whole = area == pyramid_.bounds();
      const int level = levelWithin(area, static_cast<int64_t>(correctionRecipe.pixels));
      const Window window{level, atLevel(area, level)};
      const Plane<float> distances = signedDistance(settled(window));
      const float depth = depthOfSeeds(distances, window);
      if (!whole &&
          correction.reachDistance * depth * static_cast<float>(1 << level) > static_cast<float>(margin))
        continue;

      progress.report(0);
      Scene scene(pyramid_, window, correctionRecipe, Adjustments(options));
      ColorShares shares;
      const Mask gained = solve(scene, distances, depth, shares);
      if (!whole && reachesEdge(gained, window)) continue;
      return toFullSize(Refiner(pyramid_, scene, shares), window, gained, progress);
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
    for (const Rect& run : seeds_)
      seeds.fill(atLevel(run, window.level)
                     .shifted(-window.area.left, -window.area.top)
                     .intersection(seeds.bounds()),
                 255);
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
    return marks;
  }

  /// How far the stroke gets from the present boundary, which hints at the size of the mistake.
  float depthOfSeeds(const Plane<float>& distances, const Window& window) const {
    const Mask seeds = seedsIn(window);
    float depth = 2;
    for (const Run& run : findRuns(seeds)) {
      for (int x = run.left; x < run.right; ++x) depth = std::max(depth, distances(x, run.y));
    }
    return std::min(depth, static_cast<float>(std::max(window.width(), window.height())) / 2);
  }

  bool reachesEdge(const Mask& gained, const Window& window) const {
    const Rect around = boundsOf(gained)
                            .grown(1)
                            .shifted(window.area.left, window.area.top)
                            .intersection(pyramid_.bounds(window.level));
    return window.area.hull(around) != window.area;
  }

  /// The pixels of the scene that change side.
  Mask solve(const Scene& scene, const Plane<float>& distances, float depth, ColorShares& shares) const {
    const Recipe& recipe = scene.recipe;
    const int w = scene.width(), h = scene.height();
    const size_t n = scene.bins.data.size();
    const Mask own = settled(scene.window);
    const Mask seeds = seedsIn(scene.window);
    Plane<uint8_t> marks = constraints(scene.window, own, seeds);
    markTransparent(marks, scene.pixels);
    const float size = 10 * std::sqrt(depth) * std::pow(depth / 10, correction.sharp);

    const Plane<float> euclid = signedDistance(seeds);
    Plane<float> start(w, h, unreached), rival(w, h, unreached);
    for (size_t i = 0; i < n; ++i) {
      if (seeds.data[i] != 0) start.data[i] = 0;
      if (marks.data[i] == backgroundMark)
        rival.data[i] = 0;
      else if (own.data[i] == 0 && distances.data[i] > correction.trustRange * depth)
        rival.data[i] = correction.trust;
    }
    const EdgePlanes steps = scene.steps(size);
    const Plane<float> tolls(w, h);
    const Plane<float> near = geodesicDistance(start, steps, tolls);
    const Plane<float> far = geodesicDistance(rival, steps, tolls);
    Plane<float> cues(w, h), belief(w, h);
    const Correction c = correction;
    for (size_t i = 0; i < n; ++i) {
      const float r = (far.data[i] - near.data[i]) / (far.data[i] + near.data[i] + 1e-3F);
      const float e = std::max(euclid.data[i], 0.0F) / depth;
      cues.data[i] = c.pull * quickExp(-near.data[i] / c.pullRange) + recipe.ratio * r + c.bias +
                     c.euclid / (1 + e * e * c.spread) -
                     recipe.depth * std::min(std::max(distances.data[i], 0.0F) / depth, 4.0F);
      belief.data[i] = logistic(recipe.firstSharpness * cues.data[i] + c.firstPull);
    }
    CutGraph graph = scene.graph(size);
    Mask gained;
    for (int round = 0; round < roundTo(recipe.rounds); ++round) {
      Membership membership{Plane<float>(w, h), Plane<float>(w, h)};
      for (size_t i = 0; i < n; ++i) {
        const uint8_t mark = marks.data[i];
        const float q = belief.data[i];
        membership.object.data[i] = seeds.data[i] != 0   ? recipe.markWeight
                                    : mark == objectMark ? recipe.inside
                                    : mark == unmarked   ? q * q
                                                         : 0;
        membership.background.data[i] = mark == backgroundMark ? 1 : mark == unmarked ? (1 - q) * (1 - q) : 0;
      }
      const Appearance appearance(scene, membership);
      shares = appearance.shares();
      Plane<float> gains = appearance.gains();
      for (size_t i = 0; i < n; ++i) gains.data[i] += cues.data[i];
      gained = graph.solve(gains, marks);
      keepGained(gained, own, seeds);
      for (size_t i = 0; i < n; ++i) belief.data[i] = gained.data[i] != 0 ? 1 : 0;
    }
    return gained;
  }

  /// Turns a cut into the change that it makes, without the pieces that the stroke does not touch.
  static void keepGained(Mask& cut, const Mask& own, const Mask& seeds) {
    for (size_t i = 0; i < cut.data.size(); ++i) cut.data[i] = (cut.data[i] & ~own.data[i]) | seeds.data[i];
    keepPiecesTouching(cut, seeds);
  }

  Patch toFullSize(Refiner refiner, Window window, Mask gained, const Progress& progress) const {
    constexpr int leeway = 3;
    while (window.level > 0) {
      const Rect busy = boundsOf(gained).grown(leeway + 3).intersection(gained.bounds());
      gained = gained.crop(busy);
      window.area = busy.shifted(window.area.left, window.area.top);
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
      gained = refiner.refine(window, guess, marks, levelShare(progress, window.level));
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
              uint8_t label, const CutoutOptions& options, const Progress& progress) {
  return Corrector(pyramid, evidence, mask, stroke, label).run(options, progress);
}

}  // namespace histocut
