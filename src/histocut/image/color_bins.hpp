#pragma once

#include <cstdint>
#include <vector>

#include "histocut/image/pixels.hpp"

namespace histocut::detail {

/// A colour's cell in a regular grid over the colour cube, which has `perChannel` cells along each side.
inline int32_t colorCell(int32_t red, int32_t green, int32_t blue, int perChannel) {
  const auto step = [=](int32_t value) { return value * perChannel >> 8; };
  return (step(red) * perChannel + step(green)) * perChannel + step(blue);
}

/// The non-empty cells of that grid, numbered from 0 in order of appearance.
/// Transparent pixels have a bin to themselves.
struct ColorBins {
  ColorBins(const Pixels& pixels, int perChannel);

  int count() const { return static_cast<int>(sizes.size()); }
  /// How many of each bin's pixels are not 0 in the mask.
  std::vector<int32_t> countWithin(const MaskView& mask) const;

  Plane<uint32_t> ofPixel;
  std::vector<int32_t> sizes;
};

}  // namespace histocut::detail
