#pragma once

#include <algorithm>
#include <optional>

#include "histocut/geometry/back_projection.hpp"

/// A plane in space has an inverse depth that is linear in the pixel: w = 1/z = a·x + b·y + c. A sensor errs
/// along its rays, so least squares on w has none of the bias of a fit across the plane, and needs no camera.
/// Disparity is a multiple of inverse depth, so stereo uses the same sums.
namespace histocut::detail {

struct InverseDepthPlane {
  double a = 0;
  double b = 0;
  double c = 0;

  double at(double x, double y) const { return a * x + b * y + c; }

  /// The vector v with v · p = 1 on the plane: it points away from the camera, and is 1 / distance long.
  Vector3 dual(const Intrinsics& camera) const {
    return {a * camera.fx, b * camera.fy, at(camera.cx, camera.cy)};
  }
};

/// Weighted sums over pixels, from which the best plane and any plane's error follow in constant time.
struct PlaneMoments {
  double count = 0;
  double weight = 0;
  double x = 0, y = 0, w = 0;
  double xx = 0, xy = 0, yy = 0, xw = 0, yw = 0, ww = 0;

  void add(double atX, double atY, double inverseDepth = 0, double importance = 1) {
    const double weightedX = importance * atX;
    const double weightedY = importance * atY;
    const double weightedW = importance * inverseDepth;
    count += 1;
    weight += importance;
    x += weightedX;
    y += weightedY;
    w += weightedW;
    xx += weightedX * atX;
    xy += weightedX * atY;
    yy += weightedY * atY;
    xw += weightedX * inverseDepth;
    yw += weightedY * inverseDepth;
    ww += weightedW * inverseDepth;
  }

  PlaneMoments operator+(const PlaneMoments& o) const {
    return {count + o.count, weight + o.weight, x + o.x,   y + o.y,   w + o.w,  xx + o.xx,
            xy + o.xy,       yy + o.yy,         xw + o.xw, yw + o.yw, ww + o.ww};
  }

  PlaneMoments operator*(double k) const {
    return {k * count, k * weight, k * x, k * y, k * w, k * xx, k * xy, k * yy, k * xw, k * yw, k * ww};
  }

  /// The same pixels, with the inverse depths of a plane.
  PlaneMoments on(const InverseDepthPlane& plane) const {
    const auto [a, b, c] = plane;
    PlaneMoments moved = *this;
    moved.w = a * x + b * y + c * weight;
    moved.xw = a * xx + b * xy + c * x;
    moved.yw = a * xy + b * yy + c * y;
    moved.ww = a * moved.xw + b * moved.yw + c * moved.w;
    return moved;
  }

  /// The closest plane. Nothing if the pixels lie on one line.
  std::optional<InverseDepthPlane> fit() const {
    if (count < 3) return std::nullopt;
    const auto [sxx, sxy, syy] = scatter();
    if (!(sxx * syy - sxy * sxy > 1e-3 * weight * (sxx + syy)) || !(sxx + syy > 1e-3 * weight))
      return std::nullopt;
    return fitWithRidge(0);
  }

  /// The closest plane, once `ridge` square pixels are added to the variance of the pixels' places. That
  /// levels a plane whose pixels lie on one line. The weight must be positive.
  InverseDepthPlane fitWithRidge(double ridge) const {
    auto [sxx, sxy, syy] = scatter();
    sxx += ridge * weight;
    syy += ridge * weight;
    const double sxw = xw - x * w / weight;
    const double syw = yw - y * w / weight;
    const double determinant = sxx * syy - sxy * sxy;
    const double a = (sxw * syy - syw * sxy) / determinant;
    const double b = (syw * sxx - sxw * sxy) / determinant;
    return {a, b, (w - a * x - b * y) / weight};
  }

  /// Of the pixels' places about their mean.
  Scatter scatter() const { return {xx - x * x / weight, xy - x * y / weight, yy - y * y / weight}; }

  /// The mean over the pixels of weight · residual².
  double meanSquare(const InverseDepthPlane& plane) const {
    const auto [a, b, c] = plane;
    const double sum = ww + a * a * xx + b * b * yy + c * c * weight +
                       2 * (a * b * xy + a * c * x + b * c * y - a * xw - b * yw - c * w);
    return std::max(sum, 0.0) / count;
  }
};

}  // namespace histocut::detail
