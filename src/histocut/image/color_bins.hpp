#pragma once

#include <cstdint>
#include <vector>

#include "histocut/image/pixels.hpp"

namespace histocut {

/// The non-empty cells of a regular grid over the colour cube, numbered from 0 in order of appearance.
/// Transparent pixels have a bin to themselves.
struct ColorBins {
  ColorBins(const Pixels& pixels, int perChannel);

  int count() const { return static_cast<int>(sizes.size()); }
  /// How many of each bin's pixels are not 0 in the mask.
  std::vector<int32_t> countWithin(const MaskView& mask) const;

  Plane<uint32_t> ofPixel;
  std::vector<int32_t> sizes;
};

}  // namespace histocut
