#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "histocut/image/pixels.hpp"

namespace histocut::detail {

/// Histogram bins that follow an image's colours, so that a few dozen do the work of thousands on a grid.
/// Distances are between opponent colours.
class Palette {
 public:
  using Bin = uint16_t;
  static constexpr int maxSize = 1024;

  /// Splits RGB colours into at most `size` bins.
  Palette(const Pixels& pixels, int size);

  /// A multiple of four; the last few bins may be unused.
  int size() const { return static_cast<int>(centres_[0].size()); }
  /// The nearest bin of each pixel. Answers are remembered, so later calls are faster. Threads may share it.
  Plane<Bin> binsOf(const Pixels& pixels) const;
  /// The same, by calling `visit(index, pixel, bin)`.
  template <typename Visit>
  void forEachBin(const Pixels& pixels, Visit visit) const {
    Bin* const binOfCell = binOfColor_.data();
    size_t index = 0;
    for (const uint32_t pixel : pixels.data) {
      Bin* const known = &binOfCell[(pixel >> 2 & 0x3f) | (pixel >> 4 & 0xfc0) | (pixel >> 6 & 0x3f000)];
      Bin bin = __atomic_load_n(known, __ATOMIC_RELAXED);
      if (bin == notLookedUp) [[unlikely]] {
        bin = nearest(pixel);
        __atomic_store_n(known, bin, __ATOMIC_RELAXED);
      }
      visit(index++, pixel, bin);
    }
  }

 private:
  static constexpr Bin notLookedUp = 0xffff;

  /// To the middle of the pixel's cell.
  Bin nearest(uint32_t pixel) const;

  std::array<std::vector<float>, 3> centres_;
  mutable std::vector<Bin> binOfColor_;  ///< For a 64³ grid over the colours.
};

}  // namespace histocut::detail
