#pragma once

#include "histocut/image/pixels.hpp"

namespace histocut {

/// The minimum barrier distance from the seeds: the least range that a channel takes along any path, summed
/// over the channels, by raster scans (Zhang et al. 2015). Unlike a geodesic it does not add up over texture.
/// There must be a seed.
Plane<float> barrierDistance(const Pixels& pixels, const MaskView& seeds);

}  // namespace histocut
