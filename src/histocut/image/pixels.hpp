#pragma once

#include <cmath>
#include <cstdint>

#include "histocut/core/image.hpp"
#include "histocut/core/math.hpp"
#include "histocut/core/plane.hpp"

namespace histocut::detail {

/// Three colour bytes a pixel from the low end, then 255. A fully transparent pixel is 0 whatever its colour.
using Pixels = Plane<uint32_t>;

inline constexpr uint32_t transparent = 0;
inline constexpr uint32_t opaqueBits = 0xff000000;

inline int32_t channelOf(uint32_t pixel, int channel) {
  return static_cast<int32_t>((pixel >> (8 * channel)) & 0xff);
}

inline int32_t squaredDistance(uint32_t a, uint32_t b) {
  const int32_t first = channelOf(a, 0) - channelOf(b, 0);
  const int32_t second = channelOf(a, 1) - channelOf(b, 1);
  const int32_t third = channelOf(a, 2) - channelOf(b, 2);
  return first * first + second * second + third * third;
}

/// Writes `count` pixels of row y, from x on, four bytes to each.
void readRow(const ImageView& image, int x, int y, int count, void* pixels);

/// The red, green and blue of part of an image.
Pixels readPixels(const ImageView& image, const Rect& area);
uint32_t readPixel(const ImageView& image, int x, int y);

/// Turns RGB into brightness and two colour differences, in which distance is nearer to what the eye sees.
inline uint32_t toOpponent(uint32_t pixel) {
  const auto red = static_cast<float>(channelOf(pixel, 0));
  const auto green = static_cast<float>(channelOf(pixel, 1));
  const auto blue = static_cast<float>(channelOf(pixel, 2));
  const float brightness = (5 * red + 8 * green + 3 * blue) / 16;
  // Shade scales colour differences down, so they are scaled back up in the dark. Those between vivid
  // colours matter less, and squeezing them makes them fit a byte.
  const float shade = 0.25F + brightness / 640;
  const auto chroma = [=](float difference) {
    return static_cast<int32_t>(128.5F + difference / (shade + std::abs(difference) * (1 / 127.0F)));
  };
  const int32_t packed =
      roundTo(brightness) | chroma(red - green) << 8 | chroma((red + green) / 2 - blue) << 16;
  return pixel == transparent ? transparent : packed | opaqueBits;
}
Pixels toOpponent(Pixels pixels);

}  // namespace histocut::detail
