#pragma once

#include <functional>

#include "histocut/cutout/appearance.hpp"
#include "histocut/cutout/placement.hpp"

namespace histocut {

struct CoarseCut {
  Mask mask;
  ColorShares shares;
  Stop stop = Stop::MaxIterations;
};

/// Finds the object in a scene by alternating between its histograms and its outline, as GrabCut does. The
/// first rounds keep a soft belief in place of a cut, so that an early mistake does not lock in its colours.
/// `onCut` sees the mask after each cut.
CoarseCut coarseCut(const Scene& scene, const Layout& layout, const std::function<void(const Mask&)>& onCut);

}  // namespace histocut
