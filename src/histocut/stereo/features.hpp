#pragma once

#include <array>

#include "histocut/core/simd_bytes.hpp"
#include "histocut/stereo/view.hpp"

/// What is compared between two pixels, and the cost of their match.
namespace histocut::matching {

/// Three bytes hold the 5×5 census (Zabih and Woodfill 1994); the gradient is Sobel's, along the row.
enum Feature { Census0, Census1, Census2, Gradient, Red, Green, Blue, Blank };
inline constexpr int featureCount = 8;

using Features = std::array<Bytes, featureCount>;

/// A pixel counts as blank if its census touches a blank one.
Features featuresOf(const View& view);

/// For each bit of a pixel's census, whether that neighbour is close to it in colour. The others are likely
/// to lie on another surface, and comparing them would fatten the nearer one.
using Support = std::array<Bytes, 3>;
using SupportLanes = std::array<simd::U8x16, 3>;

Support supportOf(const View& view, int least);

/// The features of sixteen pixels.
using FeatureLanes = std::array<simd::U8x16, featureCount>;

/// The differences at which each part of the cost stops growing.
struct CostLimits {
  int census;
  int gradient;
  int colour;
};

struct CostParts {
  simd::U8x16 census;
  simd::U8x16 gradient;
  simd::U8x16 colour;
};

/// The truncated differences between sixteen pairs of pixels. It ignores `Blank`.
inline CostParts compare(const FeatureLanes& left, const SupportLanes& support, const FeatureLanes& right,
                         const CostLimits& limits) {
  using namespace simd;
  const auto bits = [&](Feature feature) {
    return countBits((left[feature] ^ right[feature]) & support[feature]);
  };
  const auto gap = [&](Feature feature) { return absoluteDifference(left[feature], right[feature]); };
  return {min(bits(Census0) + bits(Census1) + bits(Census2), splatByte(limits.census)),
          min(gap(Gradient), splatByte(limits.gradient)),
          min(average(average(gap(Red), gap(Blue)), gap(Green)), splatByte(limits.colour))};
}

}  // namespace histocut::matching
