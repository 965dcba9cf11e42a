#pragma once

#include "histocut/core/plane.hpp"

/// The median of 3×3 pixels, with the border repeated. It keeps edges, and removes lines one pixel wide.
namespace histocut::detail {

/// No value may be NaN.
Plane<float> medianOf(const Plane<float>& plane);

}  // namespace histocut::detail
