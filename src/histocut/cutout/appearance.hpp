#pragma once

#include <vector>

#include "histocut/cutout/scene.hpp"

namespace histocut {

/// How much each pixel counts towards the background's histograms and the object's.
struct Membership {
  /// `belief` is the probability that each unmarked pixel is object.
  Membership(const Scene& scene, const Plane<uint8_t>& marks, const Plane<float>& belief);

  Plane<float> background;
  Plane<float> object;
};

/// 0 and 1 for the two sides of a mask.
Plane<float> beliefIn(const Mask& mask);
/// The probabilities whose log-odds are sharpness × gain + bias.
Plane<float> beliefFrom(Plane<float> gains, float sharpness, float bias = 0);

/// The colour term of `auto`: histograms of each side over the whole scene, and around each cell of a coarse
/// grid, so that one colour can be object here and background there.
class Appearance {
 public:
  Appearance(const Scene& scene, const Membership& membership);

  /// Adds each pixel's weighted log-likelihood ratio of object to background.
  Plane<float> addGains(Plane<float> gains) const;

 private:
  using Counts = std::vector<float>;  ///< One histogram for each cell.

  Counts count(const Plane<float>& weights) const;
  Counts spread(Counts counts) const;

  const Scene& scene_;
  int bins_;
  int cellSize_;
  int columns_;
  int rows_;

  std::vector<float> gainOfBin_;  ///< For each cell.
};

}  // namespace histocut
