#pragma once

#include <cmath>
#include <utility>

namespace histocut {

struct Vector3 {
  double x = 0;
  double y = 0;
  double z = 0;

  Vector3 operator*(double scale) const { return {x * scale, y * scale, z * scale}; }
  Vector3 operator+(const Vector3& other) const { return {x + other.x, y + other.y, z + other.z}; }
  Vector3 operator-(const Vector3& other) const { return {x - other.x, y - other.y, z - other.z}; }
  double dot(const Vector3& other) const { return x * other.x + y * other.y + z * other.z; }
  Vector3 cross(const Vector3& other) const {
    return {y * other.z - z * other.y, z * other.x - x * other.z, x * other.y - y * other.x};
  }
  double length() const { return std::sqrt(dot(*this)); }
};

/// A symmetric 2×2 matrix, such as a covariance.
struct Scatter {
  double xx = 0;
  double xy = 0;
  double yy = 0;

  /// The smaller first.
  std::pair<double, double> eigenvalues() const {
    const double radius = std::sqrt((xx - yy) * (xx - yy) / 4 + xy * xy);
    return {(xx + yy) / 2 - radius, (xx + yy) / 2 + radius};
  }
};

}  // namespace histocut
