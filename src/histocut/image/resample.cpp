#include "histocut/image/resample.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "histocut/core/math.hpp"

namespace histocut::detail {
namespace {

/// Along one axis, each result is the mean of the source over an interval that is at least one value long.
struct Taps {
  /// The source covers `extent` pixels. The results cover `span` of them, from `offset` on.
  Taps(int sourceSize, int extent, int offset, int span, int size) : firsts(size) {
    const double scale = static_cast<double>(sourceSize) / extent;
    const double start = offset * scale;
    const double step = span * scale / size;
    const double length = std::clamp<double>(step, 1, sourceSize);
    const auto perLength = static_cast<float>(1 / length);
    each = std::min(static_cast<int>(std::ceil(length)) + 1, sourceSize);
    weights.resize(static_cast<size_t>(size) * each);
    for (int i = 0; i < size; ++i) {
      const double low = std::clamp(start + (i + 0.5) * step - length / 2, 0.0, sourceSize - length);
      firsts[i] = std::min(static_cast<int>(low), sourceSize - each);
      const auto [from, to] = std::pair<float, float>(low - firsts[i], low + length - firsts[i]);
      for (int tap = 0; tap < each; ++tap) {
        const auto place = static_cast<float>(tap);
        weights[i * each + tap] = std::max(std::min(place + 1, to) - std::max(place, from), 0.0F) * perLength;
      }
    }
  }

  /// The weight of each of the source's values in all results together, from firsts[0] on.
  std::vector<float> totals() const {
    std::vector<float> sums(firsts.back() + each - firsts[0]);
    for (size_t i = 0; i < firsts.size(); ++i) {
      for (int tap = 0; tap < each; ++tap) sums[firsts[i] + tap - firsts[0]] += weights[i * each + tap];
    }
    return sums;
  }

  int each;
  std::vector<int> firsts;
  std::vector<float> weights;
};

template <typename Value>
Plane<Value> resampleAny(const Plane<Value>& source, const Rect& from, const Rect& to, int width,
                         int height) {
  const Taps columns(source.width, from.width(), to.left - from.left, to.width(), width);
  const Taps rows(source.height, from.height(), to.top - from.top, to.height(), height);

  const int top = rows.firsts.front();
  Plane<Value> stretched(width, rows.firsts.back() + rows.each - top);
  for (int y = 0; y < stretched.height; ++y) {
    const Value* row = source.row(top + y);
    const float* weight = columns.weights.data();
    for (int x = 0; x < width; ++x) {
      Value sum{};
      for (const Value& value : std::span(row + columns.firsts[x], columns.each)) sum += *weight++ * value;
      stretched(x, y) = sum;
    }
  }
  Plane<Value> result(width, height);
  for (int y = 0; y < height; ++y) {
    Value* sums = result.row(y);
    for (int tap = 0; tap < rows.each; ++tap) {
      const Value* row = stretched.row(rows.firsts[y] + tap - top);
      const float weight = rows.weights[y * rows.each + tap];
      for (int x = 0; x < width; ++x) sums[x] += weight * row[x];
    }
  }
  return result;
}

}  // namespace

Plane<float> resample(const Plane<float>& source, const Rect& from, const Rect& to, int width, int height) {
  return resampleAny(source, from, to, width, height);
}

Plane<simd::F32x4> resample(const Plane<simd::F32x4>& source, const Rect& from, const Rect& to, int width,
                            int height) {
  return resampleAny(source, from, to, width, height);
}

float resampledSum(const Plane<float>& source, const Rect& from, const Rect& to) {
  const Taps columns(source.width, from.width(), to.left - from.left, to.width(), to.width());
  const Taps rows(source.height, from.height(), to.top - from.top, to.height(), to.height());
  const std::vector<float> across = columns.totals();
  float sum = 0;
  int y = rows.firsts[0];
  for (const float weight : rows.totals())
    sum += weight * std::inner_product(across.begin(), across.end(), &source(columns.firsts[0], y++), 0.0F);
  return sum;
}

Rect rescaledRect(const Rect& part, const Rect& from, const Rect& onto) {
  const Rect inside = part.intersection(from);
  if (inside.empty()) return {};
  const auto scaled = [](int64_t offset, int64_t newSize, int64_t oldSize, bool up) {
    return static_cast<int>(up ? divideUp(offset * newSize, oldSize) : offset * newSize / oldSize);
  };
  return {onto.left + scaled(inside.left - from.left, onto.width(), from.width(), false),
          onto.top + scaled(inside.top - from.top, onto.height(), from.height(), false),
          onto.left + scaled(inside.right - from.left, onto.width(), from.width(), true),
          onto.top + scaled(inside.bottom - from.top, onto.height(), from.height(), true)};
}

}  // namespace histocut::detail
