#pragma once

#include "histocut/image/pixels.hpp"

/// The photo that goes with a depth image. It shows the same view, and on a phone it has many more pixels.
namespace histocut::detail {

inline constexpr int64_t maxColorPixels = 50'000'000;

/// Rejects a photo that is not the depth's shape, to within a pixel of the smaller of the two.
void requireRegisteredColor(const ImageView& color, int depthWidth, int depthHeight);

/// The photo at the depth's size.
Pixels registeredColor(const ImageView& color, int depthWidth, int depthHeight);

}  // namespace histocut::detail
