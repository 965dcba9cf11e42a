#pragma once

#include <vector>

#include "histocut/core/random.hpp"
#include "histocut/core/simd.hpp"
#include "histocut/stereo/stereo.hpp"

/// Fitting planes to disparities.
namespace histocut::matching {

/// Sums over weighted points (x, y, d), from which least squares follow.
struct Moments {
  double count = 0;
  double x = 0;
  double y = 0;
  double xx = 0;
  double xy = 0;
  double yy = 0;
  double d = 0;
  double xd = 0;
  double yd = 0;

  void add(double column, double row, double disparity = 0) {
    count += 1;
    x += column;
    y += row;
    xx += column * column;
    xy += column * row;
    yy += row * row;
    d += disparity;
    xd += column * disparity;
    yd += row * disparity;
  }

  void add(const Moments& other, double weight);

  /// The same places, with the disparities of a plane.
  Moments on(const DisparityPlane& plane) const;

  /// The sum of (first − second)² over the places.
  double squaredGap(const DisparityPlane& first, const DisparityPlane& second) const;

  /// The closest plane, or the closest with no slope. The count must be positive.
  DisparityPlane fit(bool frontoParallel) const;
};

/// Pixels with known disparities.
class Samples {
 public:
  void add(int x, int y, float disparity);
  int size() const { return size_; }

  /// Σ min(|d − plane|, tolerance)².
  float misfit(const DisparityPlane& plane, float tolerance) const;

  /// Of the samples within `tolerance` of the plane.
  Moments inliers(const DisparityPlane& plane, float tolerance) const;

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

}  // namespace histocut::matching
