#pragma once

#include <functional>

#include "histocut/cutout/appearance.hpp"
#include "histocut/cutout/placement.hpp"

namespace histocut {

struct CoarseCut {
  Mask mask;

  Stop stop = Stop::MaxIterations;
};

/// The probability that each pixel is object, after a few rounds that blur the gains in place of a cut. A cut
/// this early would lock in the colours of its mistakes.
Plane<float> softBelief(const Scene& scene, const Layout& layout, const Placement& placement);

/// Finds the object in a scene by alternating between its histograms and its outline, as GrabCut does.
/// `onCut` sees the mask after each cut.
CoarseCut coarseCut(const Scene& scene, const Layout& layout, int maxIterations,
                    const std::function<void(const Mask&)>& onCut);

}  // namespace histocut
