#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "histocut/image/pixels.hpp"

namespace histocut {

/// Histogram bins that follow an image's colours, so that a few dozen do the work of thousands on a grid.
class Palette {
 public:
  static constexpr int maxSize = 248;

  /// Splits the colours into at most `size` bins. `reach` is how far `smooth` spreads a count, in distances
  /// between neighbouring bins.
  Palette(const Pixels& pixels, int size, float reach);

  /// A multiple of four; the last few bins may be unused.
  int size() const { return static_cast<int>(centres_[0].size()); }
  /// The nearest bin of each pixel. Answers are remembered, so later calls are faster. Threads may share it.
  Plane<uint8_t> binsOf(const Pixels& pixels) const;
  /// Spreads each of size() counts over the bins of similar colour, keeping their sum.
  void smooth(const float* counts, float* smoothed) const;

 private:
  uint8_t nearest(uint32_t pixel) const;
  void buildKernel(int used, float reach);

  std::array<std::vector<float>, 3> centres_;
  std::vector<float> kernel_;
  mutable std::vector<uint8_t> binOfCell_;  ///< For a 64³ grid over the colours.
};

}  // namespace histocut
