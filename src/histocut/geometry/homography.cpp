#include "histocut/geometry/homography.hpp"

#include <limits>

namespace histocut {

Homography Homography::after(const Homography& first) const {
  Homography product{{}};
  for (int i = 0; i < 9; ++i) {
    for (int k = 0; k < 3; ++k) product.h[i] += h[i / 3 * 3 + k] * first.h[3 * k + i % 3];
  }
  return product;
}

Homography Homography::inverse() const {
  const double scale = 1 / row(0).dot(row(1).cross(row(2)));
  const Vector3 a = row(1).cross(row(2)) * scale;
  const Vector3 b = row(2).cross(row(0)) * scale;
  const Vector3 c = row(0).cross(row(1)) * scale;
  return {{a.x, b.x, c.x, a.y, b.y, c.y, a.z, b.z, c.z}};
}

double Homography::squaredError(const Match& match) const {
  constexpr double infinite = std::numeric_limits<double>::infinity();
  const Vector3 mapped = map(match.x1, match.y1);
  if (!(mapped.z > 0)) return infinite;
  const double scale = 1 / mapped.z;
  const double x = mapped.x * scale;
  const double y = mapped.y * scale;
  // The map's Jacobian J. The error's covariance is I + J Jᵀ.
  const double xByX = (h[0] - x * h[6]) * scale;
  const double xByY = (h[1] - x * h[7]) * scale;
  const double yByX = (h[3] - y * h[6]) * scale;
  const double yByY = (h[4] - y * h[7]) * scale;
  const double xx = xByX * xByX + xByY * xByY;
  const double xy = xByX * yByX + xByY * yByY;
  const double yy = yByX * yByX + yByY * yByY;
  constexpr double mostStretch = 12;
  const double area = std::abs(xByX * yByY - xByY * yByX);
  if (!(xx + yy < mostStretch * mostStretch && xx + yy < mostStretch * mostStretch * area * area))
    return infinite;
  const double dx = x - match.x2;
  const double dy = y - match.y2;
  return (dx * dx * (1 + yy) - 2 * dx * dy * xy + dy * dy * (1 + xx)) / ((1 + xx) * (1 + yy) - xy * xy);
}

}  // namespace histocut
