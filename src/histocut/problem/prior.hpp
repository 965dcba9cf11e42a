#pragma once

#include "histocut/image/pyramid.hpp"
#include "histocut/problem/options.hpp"

namespace histocut::detail {

/// No prior is believed beyond this of 0 or 1.
inline constexpr float priorFloor = 0.01F;

/// The prior's probability at each pixel of a window on an image with these bounds.
Plane<float> samplePrior(const Prior& prior, const Rect& image, const Window& window);

}  // namespace histocut::detail
