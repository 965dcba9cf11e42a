#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "histocut/core/rect.hpp"

namespace histocut {

/// One value a pixel, row by row, in memory that someone else owns.
template <typename T>
struct PlaneView {
  std::span<const T> data;
  int width = 0;
  int height = 0;

  const T* row(int y) const { return data.data() + static_cast<size_t>(y) * width; }
  const T& operator()(int x, int y) const { return row(y)[x]; }
  Rect bounds() const { return {0, 0, width, height}; }
};

/// One value a pixel, row by row.
template <typename T>
struct Plane {
  std::vector<T> data;
  int width = 0;
  int height = 0;

  Plane() = default;
  Plane(int columns, int rows, const T& value = T{})
      : data(static_cast<size_t>(columns) * rows, value), width(columns), height(rows) {}

  T* row(int y) { return data.data() + static_cast<size_t>(y) * width; }
  const T* row(int y) const { return data.data() + static_cast<size_t>(y) * width; }
  T& operator()(int x, int y) { return row(y)[x]; }
  const T& operator()(int x, int y) const { return row(y)[x]; }
  Rect bounds() const { return {0, 0, width, height}; }
  PlaneView<T> view() const { return {data, width, height}; }
  operator PlaneView<T>() const { return view(); }

  void fill(const Rect& area, const T& value) {
    for (int y = area.top; y < area.bottom; ++y) std::fill_n(row(y) + area.left, area.width(), value);
  }

  /// A copy of part of a plane.
  Plane(const PlaneView<T>& whole, const Rect& area) : Plane(area.width(), area.height()) {
    for (int y = 0; y < height; ++y) std::copy_n(whole.row(area.top + y) + area.left, width, row(y));
  }

  Plane crop(const Rect& area) const { return {view(), area}; }

  /// Copies `part` in, with its top left corner at (left, top).
  void paste(const Plane& part, int left, int top) {
    for (int y = 0; y < part.height; ++y) std::copy_n(part.row(y), part.width, row(top + y) + left);
  }

  bool operator==(const Plane&) const = default;
};

/// 0 for background and 255 for object. In a mask that a caller supplies, anything but 0 is object.
using Mask = Plane<uint8_t>;
using MaskView = PlaneView<uint8_t>;

}  // namespace histocut
