#include "histocut/image/pixels.hpp"

#include <bit>
#include <cmath>

#include "histocut/core/simd.hpp"

namespace histocut {

Pixels readPixels(const ImageView& image, const Rect& area) {
  static_assert(std::endian::native == std::endian::little);
  Pixels pixels(area.width(), area.height());
  const int width = pixels.width;
  for (int y = 0; y < pixels.height; ++y) {
    const uint8_t* from = image.pixel(area.left, area.top + y);
    uint32_t* to = pixels.row(y);
    if (image.channels == 4) {
      for (int x = 0; x < width; ++x) {
        const auto pixel = simd::load<uint32_t>(from + 4 * x);
        to[x] = (pixel & opaqueBits) == 0 ? transparent : pixel | opaqueBits;
      }
    } else if (image.channels == 3) {
      for (int x = 0; x + 1 < width; ++x) to[x] = simd::load<uint32_t>(from + 3 * x) | opaqueBits;
      const uint8_t* last = from + 3 * (width - 1);
      to[width - 1] = last[0] | last[1] << 8 | last[2] << 16 | opaqueBits;
    } else {
      for (int x = 0; x < width; ++x) to[x] = from[x] * 0x010101U | opaqueBits;
    }
  }
  return pixels;
}

Pixels toOpponent(Pixels pixels, float chromaGain) {
  // Differences between vivid colours matter less, and squeezing them makes them fit a byte.
  const float squeeze = 1 / 127.0F - 1 / (255 * chromaGain);
  const auto chroma = [=](float difference) {
    const float scaled = difference * chromaGain;
    return static_cast<int32_t>(128.5F + scaled / (1 + std::abs(scaled) * squeeze));
  };
  for (uint32_t& pixel : pixels.data) {
    const int32_t red = channelOf(pixel, 0);
    const int32_t green = channelOf(pixel, 1);
    const int32_t blue = channelOf(pixel, 2);
    const int32_t packed = (5 * red + 8 * green + 3 * blue + 8) >> 4 |
                           chroma(static_cast<float>(red - green)) << 8 |
                           chroma(static_cast<float>(red + green - 2 * blue) / 2) << 16;
    pixel = pixel == transparent ? transparent : packed | opaqueBits;
  }
  return pixels;
}

}  // namespace histocut
