#include "histocut/cutout/coarse_cut.hpp"

#include <algorithm>
#include <cmath>

#include "histocut/image/blur.hpp"
#include "histocut/image/runs.hpp"

namespace histocut {

namespace {

constexpr int softRounds = 2;
constexpr int maxCuts = 8;
constexpr int coverageCuts = 4;

/// An unmarked piece must be this large, beside the largest, to count as object.
constexpr double smallestPiece = 0.15;

/// People draw a box close around the object (Lempitsky et al. 2009), so each side that the mask stops well
/// short of draws it closer. The pull fades for unlikely pixels, so clear background stays out of a loose
/// box.
class Tightness {
 public:
  Tightness(const Rect& box, float step) : box_(box), step_(step) {}

  /// Returns whether any pull grew.
  bool observe(const Mask& mask) {
    const Rect object = boundsOf(mask);
    const std::array<int, 4> gaps{object.left - box_.left, object.top - box_.top, box_.right - object.right,
                                  box_.bottom - object.bottom};
    bool grew = false;
    for (int side = 0; side < 4; ++side) {
      const bool loose = object.empty() || 10 * gaps[side] > (side % 2 == 0 ? box_.width() : box_.height());
      if (!loose || step_ == 0 || steps_[side] == maxSteps) continue;
      ++steps_[side];
      grew = true;
    }
    return grew;
  }

  void addTo(Plane<float>& gains) const {
    const float left = steps_[0];
    const float right = steps_[2];
    for (int y = box_.top; y < box_.bottom; ++y) {
      const float down = offCentre(y, box_.top, box_.bottom);
      const float vertical = std::max(-down * steps_[1], down * steps_[3]);
      float* gain = gains.row(y);
      for (int x = box_.left; x < box_.right; ++x) {
        const float across = offCentre(x, box_.left, box_.right);
        gain[x] += step_ * (vertical + std::max(-across * left, across * right)) * logistic(0.7F * gain[x]);
      }
    }
  }

 private:
  static constexpr float maxSteps = 2;
  Rect box_;
  float step_;
  std::array<float, 4> steps_{};
};

/// With marks alone, the object is what they touch. A box vouches for large pieces too, and a prior for all.
void dropStrayPieces(Mask& mask, const Layout& layout) {
  if (layout.prior) return;
  const Pieces pieces(mask);
  std::vector<bool> kept = pieces.touching(whereMarked(layout.marks, objectMark));
  if (pieces.count() > 0 && layout.box) {
    const std::vector<int64_t> areas = pieces.areas();
    const double least = smallestPiece * static_cast<double>(std::ranges::max(areas));
    for (int i = 0; i < pieces.count(); ++i) kept[i] = kept[i] || static_cast<double>(areas[i]) >= least;
  }
  pieces.paintAllBut(kept, mask, 0);
}

/// A box says that there is an object. Where smoothness outweighs all evidence of one, as for a thin or tiny
/// object, the evidence for it is amplified until something stands.
Mask cutSomething(GridCut& graph, Plane<float> gains, const Layout& layout) {
  constexpr int maxTries = 8;
  Mask mask = graph.solve(gains, layout.marks);
  if (!layout.box || layout.prior) return mask;
  for (int attempt = 0; attempt < maxTries && boundsOf(mask).empty(); ++attempt) {
    for (float& gain : gains.data) gain = 2 * gain + 0.5F;
    mask = graph.solve(gains, layout.marks);
  }
  return mask;
}

/// A cut that alone set the next histograms would vouch for its own mistakes, so it is drawn back towards the
/// belief that came from placement.
Plane<float> anchoredBelief(const Mask& mask, const Plane<float>& placed, const ScheduleRecipe schedule) {
  Plane<float> belief = beliefIn(mask);
  for (size_t i = 0; i < belief.data.size(); ++i) {
    const float doubt = placed.data[i] - belief.data[i];
    belief.data[i] += doubt * (doubt < 0 ? schedule.objectDoubt : schedule.backgroundDoubt);
  }
  return belief;
}

/// Moves the boundary out where the mask covers less of a coarse prior's cells than they say, and in where it
/// covers more. Away from the boundary a shortfall is the prior's own doubt, and is left alone.
void matchCoverage(Plane<float>& gains, const ScenePrior& prior, const Mask& mask, float weight) {
  constexpr float largestShortfall = 0.15F;
  constexpr float largestMisfit = 0.1F;
  const Plane<float> predicted = prior.predictedFrom(mask);
  const auto nearBoundary = [](float covered) { return std::min(8 * covered * (1 - covered), 1.0F); };
  // A prior that is far from any shrunk mask is a rough guess, whose values are not areas.
  float misfit = 0;
  float band = 1e-3F;
  for (size_t i = 0; i < gains.data.size(); ++i) {
    misfit += nearBoundary(predicted.data[i]) * std::abs(prior.probabilities.data[i] - predicted.data[i]);
    band += nearBoundary(predicted.data[i]);
  }
  if (misfit > largestMisfit * band) return;
  for (size_t i = 0; i < gains.data.size(); ++i) {
    const float covered = predicted.data[i];
    const float shortfall =
        std::min(std::max(prior.probabilities.data[i] - covered, -largestShortfall), largestShortfall);
    gains.data[i] += weight * shortfall * nearBoundary(covered);
  }
}

}  // namespace

Plane<float> softBelief(const Scene& scene, const Layout& layout, const Placement& placement) {
  const ScheduleRecipe schedule = scene.recipe.schedule;
  Plane<float> belief = placement.belief;
  for (int round = 0; round < softRounds; ++round) {
    const Appearance appearance(scene, Membership(scene, layout.marks, belief));
    belief = beliefFrom(boxBlur(appearance.addGains(placement.gains), 2), schedule.softSharpness);
  }
  return belief;
}

CoarseCut coarseCut(const Scene& scene, const Layout& layout, int maxIterations,
                    FunctionRef<void(const Mask&)> onCut) {
  const ScheduleRecipe schedule = scene.recipe.schedule;
  Placement placement(scene, layout);
  Plane<float> belief = softBelief(scene, layout, placement);

  const bool enclosed = layout.box && enclosedSides(*layout.box, belief.bounds()) > 0;
  Tightness tightness(layout.box.value_or(Rect{}),
                      enclosed ? schedule.tightness * scene.adjustments.position : 0);
  GridCut graph = scene.graph(placement.size);
  CoarseCut result;

  for (int cut = 0; cut < std::min(maxCuts, maxIterations) && result.stop != Stop::Converged; ++cut) {
    if (cut == 1) {
      for (float& gain : placement.gains.data) gain *= schedule.laterPlacement;
    }
    const Appearance appearance(scene, Membership(scene, layout.marks, belief));
    Plane<float> gains = appearance.addGains(placement.gains);
    tightness.addTo(gains);
    Mask mask = cutSomething(graph, std::move(gains), layout);
    dropStrayPieces(mask, layout);
    const bool matching = layout.prior && layout.prior->isCoarse() && cut < coverageCuts;
    if (matching)
      matchCoverage(
          placement.gains, *layout.prior, mask,
          scene.recipe.placement.coverage * scene.adjustments.position / static_cast<float>(cut + 2));
    if (!tightness.observe(mask) && !matching && isSettled(result.mask.data, mask.data))
      result.stop = Stop::Converged;
    belief = anchoredBelief(mask, placement.belief, schedule);
    result.mask = std::move(mask);

    onCut(result.mask);
  }
  return result;
}

}  // namespace histocut
