#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "histocut/core/rect.hpp"

namespace histocut {

/// Interleaved 8-bit pixels, row by row: grey (1 channel), RGB (3) or RGBA (4).
struct ImageView {
  std::span<const uint8_t> data;
  int width = 0;
  int height = 0;
  int channels = 4;

  const uint8_t* pixel(int x, int y) const {
    return data.data() + (static_cast<size_t>(y) * width + x) * channels;
  }
  Rect bounds() const { return {0, 0, width, height}; }
};

struct Image {
  std::vector<uint8_t> data;
  int width = 0;
  int height = 0;
  int channels = 4;

  ImageView view() const { return {data, width, height, channels}; }
  operator ImageView() const { return view(); }
};

/// Rejects a size that is not positive, or that has more than `maxPixels`. It needs no pixels, so that a
/// caller can refuse an image before copying it. `name` is the argument's name, for the message.
void requireSize(std::string_view name, int width, int height, int64_t maxPixels);

/// requireSize, and that the data is as long as the size and the channels say.
void requireImage(std::string_view name, const ImageView& image, int64_t maxPixels);

/// Rejects an array that does not hold one value for each pixel.
void requireOnePerPixel(std::string_view name, size_t length, int width, int height);

/// Rejects a plane, such as a mask, whose size is not the image's.
void requireSameSize(std::string_view name, int width, int height, const ImageView& image);

}  // namespace histocut
