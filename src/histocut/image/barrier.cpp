#include "histocut/image/barrier.hpp"

#include "histocut/core/simd.hpp"

namespace histocut {
namespace {

/// The highest value of each channel along a path, then the negated lowest.
using Span = simd::I16x8;

Span spanOf(uint32_t pixel) {
  const auto first = static_cast<int16_t>(channelOf(pixel, 0));
  const auto second = static_cast<int16_t>(channelOf(pixel, 1));
  const auto third = static_cast<int16_t>(channelOf(pixel, 2));
  return Span{first, second, third, 0, first, second, third, 0} * Span{1, 1, 1, 1, -1, -1, -1, -1};
}

/// Each channel's range, in both halves.
Span rangeOf(Span span) {
  return span + __builtin_shufflevector(span, span, 4, 5, 6, 7, 0, 1, 2, 3);
}

Span narrower(Span a, Span b) {
  return rangeOf(b) < rangeOf(a) ? b : a;
}

}  // namespace

Plane<float> barrierDistance(const Pixels& pixels, const MaskView& seeds) {
  const Span noPath = Span{} + 1000;
  const int width = pixels.width;
  // With a rim of one pixel.
  std::vector<Span> paths((width + 2) * (pixels.height + 2), noPath);
  std::vector<Span> own(paths.size());
  const auto indexOf = [&](int x, int y) { return (y + 1) * (width + 2) + x + 1; };
  for (int y = 0; y < pixels.height; ++y) {
    for (int x = 0; x < width; ++x) {
      own[indexOf(x, y)] = spanOf(pixels(x, y));
      if (seeds(x, y) != 0) paths[indexOf(x, y)] = own[indexOf(x, y)];
    }
  }
  for (const int sense : {1, -1, 1}) {
    for (int row = 0; row < pixels.height; ++row) {
      int at = sense > 0 ? indexOf(0, row) : indexOf(width - 1, pixels.height - 1 - row);
      Span before = noPath;
      for (int x = 0; x < width; ++x, at += sense) {
        const Span across = narrower(paths[at], simd::max(paths[at - sense * (width + 2)], own[at]));
        paths[at] = before = narrower(across, simd::max(before, own[at]));
      }
    }
  }
  Plane<float> distances(width, pixels.height);
  for (int y = 0; y < pixels.height; ++y) {
    for (int x = 0; x < width; ++x) {
      const Span range = rangeOf(paths[indexOf(x, y)]);
      distances(x, y) = static_cast<float>(range[0] + range[1] + range[2]);
    }
  }
  return distances;
}

}  // namespace histocut
