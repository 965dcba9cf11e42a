#pragma once

#include <algorithm>

#include "histocut/core/plane.hpp"

namespace histocut::detail {

/// How far a frame's inverse depths w = 1/z stray from the surface.
struct DepthNoise {
  /// The deviation of w is amplitude · w^power. The power is 0 for a sensor that triangulates, whose error in
  /// depth grows with z², and 2 for one whose error in depth is constant.
  float amplitude = 0;
  int power = 0;

  /// The least deviation of depth: as a share of it, since no wall is perfectly flat, and in metres, for
  /// rounding.
  float relativeFloor = 0;
  float absoluteFloor = 0;

  /// The deviation over a patch divided by that between adjacent pixels: 1 for white noise, and more where
  /// neighbours err together, so that each pixel is less evidence.
  double correlation = 1;

  float medianInverseDepth = 1;

  /// Whether the error is a slow wave, whose size follows the field of view and not the pixels.
  bool undulates = false;

  float deviation(float w) const {
    const float growth = power == 0 ? 1 : (power == 1 ? w : w * w);
    return std::max(amplitude * growth, std::max(relativeFloor, absoluteFloor * w) * w);
  }
};

/// Measures the noise on the flattest patches of 8×8 pixels that lie `stride` apart. `inverseDepth` is 0
/// where it is missing; `unit` is the step in metres in which the depth was stored, or 0.
DepthNoise estimateNoise(const PlaneView<float>& inverseDepth, int stride, double unit);

}  // namespace histocut::detail
