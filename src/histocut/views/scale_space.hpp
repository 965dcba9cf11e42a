#pragma once

#include <array>
#include <vector>

#include "histocut/core/image.hpp"
#include "histocut/core/plane.hpp"
#include "histocut/core/simd_lanes.hpp"

/// The parts of `matchFeatures`. They do not check their arguments.
namespace histocut::detail::features {

/// An image's brightness at one size, blurred by about 1.1 of its own pixels.
struct Level {
  Plane<float> grey;
  float scale = 1;  ///< The side of one of its pixels, in pixels of the image.

  float toImage(float coordinate) const { return (coordinate + 0.5F) * scale - 0.5F; }
  float fromImage(float coordinate) const { return (coordinate + 0.5F) / scale - 0.5F; }
};

/// Levels that shrink by √2 each, finest first. An image too small to hold a feature has none.
using ScaleSpace = std::vector<Level>;

/// The first level is the image shrunk by a whole factor to `maxPixels` or fewer. Transparent pixels are
/// black.
ScaleSpace scaleSpaceOf(const ImageView& image, double maxPixels, int maxLevels);

/// An affine map from the coordinates (u, v) of a patch, which are 0 at its centre, to those of a level.
struct Frame {
  float x = 0;
  float y = 0;
  float xByU = 1;
  float xByV = 0;
  float yByU = 0;
  float yByV = 1;
};

/// Side × Side values, row by row.
template <int Side>
using Patch = std::array<simd::F32x4, Side * Side / 4>;

/// Samples a square of `side` values a side bilinearly, with the border repeated. `side` is a multiple of 4.
void samplePatch(const Plane<float>& grey, const Frame& frame, int side, simd::F32x4* patch);

/// The u of four values of a patch, from a column on.
inline simd::F32x4 patchColumns(int side, int column) {
  return simd::F32x4{0, 1, 2, 3} + (static_cast<float>(column) - static_cast<float>(side - 1) / 2);
}

/// The derivatives along u and v of the middle 12×12 values of a patch, and those values.
struct PatchGradients {
  Patch<12> value;
  Patch<12> byU;
  Patch<12> byV;

  PatchGradients(const Plane<float>& grey, const Frame& frame);
};

}  // namespace histocut::detail::features
