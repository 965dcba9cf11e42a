#pragma once

#include "histocut/image/pixels.hpp"

/// The median of 3×3 pixels, with the border repeated. It keeps edges, and removes lines one pixel wide.
namespace histocut {

/// No value may be NaN.
Plane<float> medianOf(const Plane<float>& plane);

/// Channel by channel.
Pixels medianOf(const Pixels& pixels);

}  // namespace histocut
