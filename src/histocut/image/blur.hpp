#pragma once

#include "histocut/core/plane.hpp"

namespace histocut::detail {

/// The mean over a square of 2 radius + 1 pixels, with the border repeated. Meant for small radii.
Plane<float> boxBlur(const Plane<float>& plane, int radius);

}  // namespace histocut::detail
