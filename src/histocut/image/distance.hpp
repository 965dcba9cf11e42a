#pragma once

#include "histocut/core/plane.hpp"

namespace histocut::detail {

/// The exact Euclidean distance from each pixel's centre to the nearest centre on the other side of the mask,
/// less half a pixel, so that it is measured to the boundary between pixels. It is negative inside the mask.
/// Without a boundary its magnitude exceeds the plane's diagonal.
Plane<float> signedDistance(const MaskView& mask);

/// The distance from each pixel to the nearest one of `seeds`, to within 5%, by steps to the eight neighbours
/// (Borgefors 1986). It is several times quicker than the exact one, and huge if there are no seeds.
Plane<float> chamferDistance(const MaskView& seeds);

}  // namespace histocut::detail
