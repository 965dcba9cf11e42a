#include "histocut/image/blur.hpp"

#include <algorithm>
#include <vector>

namespace histocut::detail {

Plane<float> boxBlur(const Plane<float>& plane, int radius) {
  const int width = plane.width;
  const float share = 1 / static_cast<float>((2 * radius + 1) * (2 * radius + 1));
  Plane<float> blurred(width, plane.height);
  std::vector<float> padded(width + 2 * radius);
  float* columns = padded.data() + radius;
  for (int y = 0; y < plane.height; ++y) {
    std::fill_n(columns, width, 0.0F);
    for (int dy = -radius; dy <= radius; ++dy) {
      const float* from = plane.row(std::clamp(y + dy, 0, plane.height - 1));
      for (int x = 0; x < width; ++x) columns[x] += from[x] * share;
    }
    std::fill_n(padded.data(), radius, columns[0]);
    std::fill_n(columns + width, radius, columns[width - 1]);
    float* to = blurred.row(y);
    for (int dx = -radius; dx <= radius; ++dx) {
      for (int x = 0; x < width; ++x) to[x] += columns[x + dx];
    }
  }
  return blurred;
}

}  // namespace histocut::detail
