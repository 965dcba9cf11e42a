#pragma once

#include <span>

#include "histocut/fit/depth_samples.hpp"

/// What the energy cannot tell. It would gladly tile a ball with facets, and follow a sensor's warp across a
/// wall with several planes, since both lower the residuals.
namespace histocut::detail {

/// The cosine of the angle between two planes.
double cosineBetween(const InverseDepthPlane& first, const InverseDepthPlane& second,
                     const Intrinsics& camera);

/// Whether a plane's samples pin it down: it is not seen edge-on, like the stray points between an object and
/// its background, and it is several times wider than the noise is deep.
bool isWellSeen(const PlaneModel& model, const Sampling& sampling);

/// Whether a plane's samples scatter more than its size and slope account for: it is a slice through clutter.
bool isRough(const PlaneModel& model, const Sampling& sampling);

/// Whether the surface under `sites` clearly bends away from their plane.
bool isCurved(const PlaneModel& model, std::span<const DepthSample> samples, std::span<const Site> sites,
              const Intrinsics& camera);

/// Whether a small plane runs on, without a step, into `clutter` along much of its border: it is one more
/// facet of the same curved surface. `sites` are sorted.
bool isFacet(const PlaneModel& model, const PlaneView<DepthSample>& samples, std::span<const Site> sites,
             std::span<const uint8_t> clutter, const Sampling& sampling);

/// Whether two planes differ by no more than a sensor warps one.
bool isSameSurface(const PlaneModel& first, const PlaneModel& second, bool touching,
                   const Sampling& sampling);

}  // namespace histocut::detail
