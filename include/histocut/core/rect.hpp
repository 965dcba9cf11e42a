#pragma once

#include <algorithm>
#include <cstdint>

namespace histocut {

/// The pixels with left <= x < right and top <= y < bottom.
struct Rect {
  int left = 0;
  int top = 0;
  int right = 0;
  int bottom = 0;

  int width() const { return right - left; }
  int height() const { return bottom - top; }
  bool empty() const { return right <= left || bottom <= top; }
  int64_t area() const { return empty() ? 0 : int64_t{width()} * height(); }
  bool contains(int x, int y) const { return x >= left && x < right && y >= top && y < bottom; }
  bool contains(const Rect& other) const { return hull(other) == *this; }

  Rect grown(int margin) const { return {left - margin, top - margin, right + margin, bottom + margin}; }
  Rect shifted(int dx, int dy) const { return {left + dx, top + dy, right + dx, bottom + dy}; }

  Rect intersection(const Rect& other) const {
    const Rect both{std::max(left, other.left), std::max(top, other.top), std::min(right, other.right),
                    std::min(bottom, other.bottom)};
    return both.empty() ? Rect{} : both;
  }

  /// The smallest rectangle that holds both.
  Rect hull(const Rect& other) const {
    if (empty()) return other;
    if (other.empty()) return *this;
    return {std::min(left, other.left), std::min(top, other.top), std::max(right, other.right),
            std::max(bottom, other.bottom)};
  }

  bool operator==(const Rect&) const = default;
};

}  // namespace histocut
