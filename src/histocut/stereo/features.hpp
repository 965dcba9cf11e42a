#pragma once

#include <array>

#include "histocut/core/simd_bytes.hpp"
#include "histocut/stereo/view.hpp"

/// What is compared between two pixels, and the cost of their match.
namespace histocut::detail::matching {

/// Three bytes hold the 5×5 census (Zabih and Woodfill 1994); the gradient is Sobel's, along the row.
enum Feature { Census0, Census1, Census2, Gradient, Red, Green, Blue, Shade };
inline constexpr int featureCount = 8;

using Features = std::array<Bytes, featureCount>;

/// The shade of a pixel whose census touches a blank one.
inline constexpr uint8_t blankShade = 255;

/// The shade of all other pixels is 0.
Features featuresOf(const View& view);

/// Sets the shade to the mean brightness of 3×3 pixels less that of 9×9, in about eighths of a level. It
/// shows faint marks, and not the lighting.
void addShade(Features& features);

/// For each pixel, from 0 amid texture to `plainest` where there is none. A slight difference in lighting
/// moves the best match of a plain surface's colour by many pixels, so there the shade takes the colour's
/// place.
Bytes plainnessOf(const Features& features);
inline constexpr int plainest = 12;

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
  int shade = 0;
};

struct CostParts {
  simd::U8x16 census;
  simd::U8x16 gradient;
  simd::U8x16 colour;   ///< With the shade.
  simd::U8x16 isBlank;  ///< 255 where either pixel is.
};

/// The truncated differences between sixteen pairs of pixels.
inline CostParts compare(const FeatureLanes& left, const SupportLanes& support, simd::U8x16 plainness,
                         const FeatureLanes& right, const CostLimits& limits) {
  using namespace simd;
  const auto bits = [&](Feature feature) {
    return countBits((left[feature] ^ right[feature]) & support[feature]);
  };
  const auto gap = [&](Feature feature) { return absoluteDifference(left[feature], right[feature]); };
  return {min(bits(Census0) + bits(Census1) + bits(Census2), splatByte(limits.census)),
          min(gap(Gradient), splatByte(limits.gradient)),
          min(average(average(gap(Red), gap(Blue)), gap(Green)),
              max(splatByte(limits.colour), plainness) - plainness) +
              min(gap(Shade), min(plainness, splatByte(limits.shade))),
          U8x16(max(left[Shade], right[Shade]) == splatByte(blankShade))};
}

}  // namespace histocut::detail::matching
