#pragma once

#include <array>
#include <vector>

#include "histocut/cutout/scene.hpp"

namespace histocut {

/// How much each pixel counts towards the background's histograms and the object's.
struct Membership {
  Plane<float> background;
  Plane<float> object;
};

/// The smoothed histograms of the background and the object over a palette, each summing to 1.
using ColorShares = std::array<std::vector<float>, 2>;

/// The colour term of `auto`: histograms of each side over the whole scene, and around each cell of a coarse
/// grid, so that one colour can be object here and background there.
class Appearance {
 public:
  Appearance(const Scene& scene, const Membership& membership);

  /// Each pixel's weighted log-likelihood ratio of object to background.
  Plane<float> gains() const;
  const ColorShares& shares() const { return shares_; }

 private:
  using Counts = std::vector<float>;  ///< One histogram for each cell.

  Counts count(const Plane<float>& weights) const;
  Counts spread(Counts counts) const;

  const Scene& scene_;
  int bins_;
  int cellSize_;
  int columns_;
  int rows_;
  ColorShares shares_;
  std::vector<float> gainOfBin_;  ///< For each cell.
  std::array<float, 16> gainOfTexture_{};
};

}  // namespace histocut
