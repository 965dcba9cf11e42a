#pragma once

#include <vector>

#include "histocut/core/random.hpp"
#include "histocut/core/simd.hpp"
#include "histocut/geometry/plane_moments.hpp"
#include "histocut/stereo/stereo.hpp"

/// Fitting planes to disparities.
namespace histocut::detail::matching {

/// The same pixels, with the disparities of a plane.
inline PlaneMoments placedOn(const PlaneMoments& pixels, const DisparityPlane& plane) {
  return pixels.on({plane.a, plane.b, plane.c});
}

/// The mean of (first − second)² over the pixels.
inline double meanSquaredGap(const PlaneMoments& pixels, const DisparityPlane& first,
                             const DisparityPlane& second) {
  return pixels.on({first.a - second.a, first.b - second.b, first.c - second.c}).ww / pixels.weight;
}

/// The closest plane, or the closest with no slope. There must be a pixel.
DisparityPlane closestPlane(const PlaneMoments& pixels, bool frontoParallel);

/// Pixels with known disparities.
class Samples {
 public:
  void add(int x, int y, float disparity);
  int size() const { return size_; }

  /// Σ min(|d − plane|, tolerance)².
  float misfit(const DisparityPlane& plane, float tolerance) const;

  /// Of the samples within `tolerance` of the plane.
  PlaneMoments inliers(const DisparityPlane& plane, float tolerance) const;

  /// Least squares over a plane's inliers, if it has any.
  DisparityPlane refit(const DisparityPlane& plane, float tolerance, bool frontoParallel) const;

  /// The plane with the least misfit among some drawn through samples, refitted. There must be a sample.
  DisparityPlane fitRobustly(float tolerance, bool frontoParallel, Random& random) const;

 private:
  /// Four samples. Unused lanes are infinitely far from any plane.
  struct Block {
    simd::F32x4 x;
    simd::F32x4 y;
    simd::F32x4 d;

    simd::F32x4 squaredResiduals(const DisparityPlane& plane) const;
  };

  std::vector<Block> blocks_;
  int size_ = 0;
};

}  // namespace histocut::detail::matching
