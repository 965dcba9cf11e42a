#pragma once

#include <array>

#include "histocut/geometry/vector.hpp"

namespace histocut {

/// A point in view 1 and the same in view 2.
struct Match {
  double x1 = 0;
  double y1 = 0;
  double x2 = 0;
  double y2 = 0;

  auto operator<=>(const Match&) const = default;
};

/// A projective map of the plane: a 3×3 matrix, row by row.
struct Homography {
  std::array<double, 9> h{1, 0, 0, 0, 1, 0, 0, 0, 1};

  /// In homogeneous coordinates.
  Vector3 map(double x, double y) const {
    return {h[0] * x + h[1] * y + h[2], h[3] * x + h[4] * y + h[5], h[6] * x + h[7] * y + h[8]};
  }

  /// The same, divided through.
  std::array<double, 2> apply(double x, double y) const {
    const Vector3 mapped = map(x, y);
    return {mapped.x / mapped.z, mapped.y / mapped.z};
  }

  Vector3 row(int i) const { return {h[3 * i], h[3 * i + 1], h[3 * i + 2]}; }
  static Homography fromRows(const Vector3& x, const Vector3& y, const Vector3& z) {
    return {{x.x, x.y, x.z, y.x, y.y, y.z, z.x, z.y, z.z}};
  }

  /// p ↦ scale · p + (x, y).
  static Homography zoomAndShift(double scale, double x, double y) {
    return {{scale, 0, x, 0, scale, y, 0, 0, 1}};
  }

  Homography inverse() const;

  /// The map that applies `first`, then this one.
  Homography after(const Homography& first) const;

  /// The squared distance that a match must move, in both views together, to agree with the map: Sampson's
  /// first-order estimate. It is infinite beyond the horizon, where z ≤ 0, and where the map changes lengths
  /// more than two views of a plane plausibly do.
  double squaredError(const Match& match) const;
};

}  // namespace histocut
