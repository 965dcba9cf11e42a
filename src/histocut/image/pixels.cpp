#include "histocut/image/pixels.hpp"

#include <bit>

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

uint32_t readPixel(const ImageView& image, int x, int y) {
  const uint8_t* from = image.pixel(x, y);
  if (image.channels == 1) return from[0] * 0x010101U | opaqueBits;
  return image.channels == 4 && from[3] == 0 ? transparent
                                             : from[0] | from[1] << 8 | from[2] << 16 | opaqueBits;
}

Pixels toOpponent(Pixels pixels) {
  for (uint32_t& pixel : pixels.data) pixel = toOpponent(pixel);
  return pixels;
}

}  // namespace histocut
