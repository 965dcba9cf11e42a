#pragma once

#include <array>

#include "histocut/core/plane.hpp"

namespace histocut {

/// A value for each edge of an 8-grid: one plane for each of gridSteps.
using EdgePlanes = std::array<Plane<float>, 4>;

/// Longer than any path, and safe to add to.
inline constexpr float unreached = 1e9F;

/// Lowers each distance to the least, over paths from any pixel, of that pixel's distance plus the path's
/// steps. It scans the grid twice each way (Toivanen 1996), which misses
/// only paths that turn back more often than that.
Plane<float> geodesicDistance(Plane<float> distances, const EdgePlanes& steps);

}  // namespace histocut
