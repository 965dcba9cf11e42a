#include "histocut/image/median.hpp"

#include <algorithm>

namespace histocut::detail {
namespace {

float middleOf(float a, float b, float c) {
  return std::max(std::min(a, b), std::min(std::max(a, b), c));
}

void sortColumns(int count, const float* a, const float* b, const float* c, float* __restrict low,
                 float* __restrict middle, float* __restrict high) {
  for (int i = 0; i < count; ++i) {
    low[i] = std::min(std::min(a[i], b[i]), c[i]);
    middle[i] = middleOf(a[i], b[i], c[i]);
    high[i] = std::max(std::max(a[i], b[i]), c[i]);
  }
}

}  // namespace

Plane<float> medianOf(const Plane<float>& plane) {
  const int count = plane.width;
  const auto rowAt = [&](int y) { return plane.row(std::clamp(y, 0, plane.height - 1)); };
  Plane<float> median(plane.width, plane.height);
  Plane<float> sorted(count + 2, 3);
  const float* const low = sorted.row(0);
  const float* const middle = sorted.row(1);
  const float* const high = sorted.row(2);
  for (int y = 0; y < plane.height; ++y) {
    sortColumns(count, rowAt(y - 1), rowAt(y), rowAt(y + 1), &sorted(1, 0), &sorted(1, 1), &sorted(1, 2));
    for (int rank = 0; rank < 3; ++rank) {
      sorted(0, rank) = sorted(1, rank);
      sorted(count + 1, rank) = sorted(count, rank);
    }
    float* const __restrict out = median.row(y);
    for (int i = 0; i < count; ++i) {
      out[i] = middleOf(std::max(std::max(low[i], low[i + 1]), low[i + 2]),
                        middleOf(middle[i], middle[i + 1], middle[i + 2]),
                        std::min(std::min(high[i], high[i + 1]), high[i + 2]));
    }
  }
  return median;
}

}  // namespace histocut::detail
