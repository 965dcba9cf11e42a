#include "histocut/image/median.hpp"

#include <algorithm>

namespace histocut {
namespace {

template <typename Value>
Value middleOf(Value a, Value b, Value c) {
  return std::max(std::min(a, b), std::min(std::max(a, b), c));
}

template <typename Value>
void sortColumns(int count, const Value* a, const Value* b, const Value* c, Value* __restrict low,
                 Value* __restrict middle, Value* __restrict high) {
  for (int i = 0; i < count; ++i) {
    low[i] = std::min(std::min(a[i], b[i]), c[i]);
    middle[i] = middleOf(a[i], b[i], c[i]);
    high[i] = std::max(std::max(a[i], b[i]), c[i]);
  }
}

/// Each pixel is made of channels of type Value.
template <typename Value, int Channels, typename Pixel>
Plane<Pixel> filtered(const Plane<Pixel>& plane) {
  constexpr int step = Channels;
  const int count = plane.width * step;
  const auto rowAt = [&](int y) {
    return reinterpret_cast<const Value*>(plane.row(std::clamp(y, 0, plane.height - 1)));
  };
  Plane<Pixel> median(plane.width, plane.height);
  Plane<Value> sorted(count + 2 * step, 3);
  const Value* const low = sorted.row(0);
  const Value* const middle = sorted.row(1);
  const Value* const high = sorted.row(2);
  for (int y = 0; y < plane.height; ++y) {
    sortColumns(count, rowAt(y - 1), rowAt(y), rowAt(y + 1), &sorted(step, 0), &sorted(step, 1),
                &sorted(step, 2));
    for (int rank = 0; rank < 3; ++rank) {
      std::copy_n(&sorted(step, rank), step, &sorted(0, rank));
      std::copy_n(&sorted(count, rank), step, &sorted(count + step, rank));
    }
    auto* const __restrict out = reinterpret_cast<Value*>(median.row(y));
    for (int i = 0; i < count; ++i) {
      out[i] = middleOf(std::max(std::max(low[i], low[i + step]), low[i + 2 * step]),
                        middleOf(middle[i], middle[i + step], middle[i + 2 * step]),
                        std::min(std::min(high[i], high[i + step]), high[i + 2 * step]));
    }
  }
  return median;
}

}  // namespace

Plane<float> medianOf(const Plane<float>& plane) {
  return filtered<float, 1>(plane);
}

Pixels medianOf(const Pixels& pixels) {
  return filtered<uint8_t, 4>(pixels);
}

}  // namespace histocut
