#pragma once

#include "histocut/cutout/appearance.hpp"
#include "histocut/cutout/placement.hpp"

namespace histocut {

struct CoarseCut {
  Mask mask;
  Stop stop = Stop::MaxIterations;
};

/// Whether a round has changed the label of so few pixels, beside those of the objects, that it may be the
/// last.
template <typename Label>
bool isSettled(const std::vector<Label>& before, const std::vector<Label>& after) {
  constexpr double settledShare = 0.02;
  if (before.empty()) return false;
  int changed = 0;
  int objects = 0;
  for (size_t i = 0; i < after.size(); ++i) {
    changed += before[i] != after[i] ? 1 : 0;
    objects += after[i] != 0 ? 1 : 0;
  }
  return changed <= settledShare * objects;
}

/// The probability that each pixel is object, after a few rounds that blur the gains in place of a cut. A cut
/// this early would lock in the colours of its mistakes.
Plane<float> softBelief(const Scene& scene, const Layout& layout, const Placement& placement);

/// Finds the object in a scene by alternating between its histograms and its outline, as GrabCut does.
/// `onCut` sees the mask after each cut.
CoarseCut coarseCut(const Scene& scene, const Layout& layout, int maxIterations,
                    FunctionRef<void(const Mask&)> onCut);

}  // namespace histocut
