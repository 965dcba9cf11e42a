#include "histocut/image/pixels.hpp"

#include <bit>

#include "histocut/core/simd.hpp"

namespace histocut::detail {

void readRow(const ImageView& image, int x, int y, int count, void* pixels) {
  static_assert(std::endian::native == std::endian::little);
  const uint8_t* __restrict from = image.pixel(x, y);
  auto* __restrict to = static_cast<uint8_t*>(pixels);
  if (image.channels == 4) {
    for (int i = 0; i < count; ++i) {
      const auto pixel = simd::load<uint32_t>(from + 4 * i);
      simd::store(to + 4 * i, (pixel & opaqueBits) == 0 ? transparent : pixel | opaqueBits);
    }
  } else if (image.channels == 3) {
    for (int i = 0; i + 1 < count; ++i)
      simd::store(to + 4 * i, simd::load<uint32_t>(from + 3 * i) | opaqueBits);
    simd::store(to + 4 * (count - 1), readPixel(image, x + count - 1, y));
  } else {
    for (int i = 0; i < count; ++i) simd::store(to + 4 * i, from[i] * 0x010101U | opaqueBits);
  }
}

Pixels readPixels(const ImageView& image, const Rect& area) {
  Pixels pixels(area.width(), area.height());
  for (int y = 0; y < pixels.height; ++y)
    readRow(image, area.left, area.top + y, pixels.width, pixels.row(y));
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

}  // namespace histocut::detail
