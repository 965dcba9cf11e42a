#pragma once

#include <array>

#include "histocut/image/palette.hpp"
#include "histocut/image/pyramid.hpp"

namespace histocut {

/// The colours of a mask's two sides at one level, from a sample of its pixels. Each level needs its own,
/// since reducing an image averages away the noise and texture that the finer levels have.
class LevelColors {
 public:
  /// `object` bounds the mask's object.
  LevelColors(const Pyramid& pyramid, const Window& window, const Mask& mask, const Rect& object);

  /// Log-likelihood ratios of object to background.
  struct Gains {
    Plane<float> nearby;   ///< Under the tile's own histograms, backed by the level's.
    Plane<float> overall;  ///< Under the level's alone.
  };
  /// `sides` runs from -1 for sure background to 1 for sure object.
  Gains gainsIn(const Pixels& tile, const Plane<float>& sides) const;

  /// The mean squared difference between neighbours, plus 1.
  float meanSquare() const { return meanSquare_; }

 private:
  struct Sample;
  using Histogram = std::array<float, Palette::maxSize>;
  using Histograms = std::array<Histogram, 2>;  ///< Background, then object.

  explicit LevelColors(const Sample& sample);
  Histogram logRatios(const Histograms& shares) const;

  Palette palette_;
  float meanSquare_;
  Histograms shares_{};
  Histogram gainOfBin_{};
};

}  // namespace histocut
