#pragma once

#include "histocut/image/pyramid.hpp"
#include "histocut/problem/options.hpp"

namespace histocut {

/// The prior's probability at each pixel of a window on an image with these bounds.
Plane<float> samplePrior(const Prior& prior, const Rect& image, const Window& window);

}  // namespace histocut
