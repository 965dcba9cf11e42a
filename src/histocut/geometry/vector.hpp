#pragma once

#include <cmath>

namespace histocut {

struct Vector3 {
  double x = 0;
  double y = 0;
  double z = 0;

  Vector3 operator*(double scale) const { return {x * scale, y * scale, z * scale}; }
  Vector3 operator-(const Vector3& other) const { return {x - other.x, y - other.y, z - other.z}; }
  double dot(const Vector3& other) const { return x * other.x + y * other.y + z * other.z; }
  double length() const { return std::sqrt(dot(*this)); }
};

}  // namespace histocut
