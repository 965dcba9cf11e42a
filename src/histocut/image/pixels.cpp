#include "histocut/image/pixels.hpp"

#include <bit>
#include <cmath>

#include "histocut/core/math.hpp"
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

Pixels toOpponent(Pixels pixels) {
  for (uint32_t& pixel : pixels.data) {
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
    pixel = pixel == transparent ? transparent : packed | opaqueBits;
  }
  return pixels;
}

}  // namespace histocut
