#pragma once

#include <functional>

#include "histocut/cutout/appearance.hpp"

namespace histocut {

/// Carries a mask down the pyramid one level at a time, solving its boundary again in small tiles.
/// Memory and time follow the length of the boundary.
class Refiner {
 public:
  /// `shares` are the colours of each side over the scene's palette.
  Refiner(const Pyramid& pyramid, Scene& scene, ColorShares shares);

  /// Improves a mask that covers the window and obeys the marks.
  Mask refine(const Window& window, Mask mask, const Plane<uint8_t>& marks, const Progress& progress);

 private:
  Mask solveTile(const Window& tile, const Mask& guess, const Plane<float>& sides,
                 const Plane<uint8_t>& marks);
  Plane<float> colorGains(const Pixels& pixels, const Plane<float>& side);

  const Pyramid& pyramid_;
  Scene& scene_;
  ColorShares shares_;
};

/// The share of progress for refining one level: each costs twice the one before.
inline Progress levelShare(const Progress& progress, int level) {
  return progress.part(1.0 / (2 << level), 1.0 / (1 << level));
}

}  // namespace histocut
