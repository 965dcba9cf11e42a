#pragma once

#include <array>
#include <vector>

#include "histocut/core/simd_lanes.hpp"
#include "histocut/matte/level.hpp"

namespace histocut::detail::matting {

using simd::F32x4;

/// A square of a level as floats, small enough to stay in the cache while it is solved. Work is done on
/// quads, four pixels of a row, and only on those with an unknown pixel, so its cost follows the unknown
/// band.
struct Tile {
  static constexpr int size = 72;
  /// Pixels around the square, which are read but not solved for.
  static constexpr int rimRows = 2;
  static constexpr int rimColumns = 8;
  static constexpr int stride = size + 2 * rimColumns;
  static constexpr int length = stride * (size + 2 * rimRows + 2);

  struct alignas(16) Field {
    std::array<float, length> values{};

    F32x4 operator[](int at) const { return simd::load<F32x4>(values.data() + at); }
    void set(int at, F32x4 quad) { simd::store(values.data() + at, quad); }
    void add(int at, F32x4 quad) { set(at, (*this)[at] + quad); }
  };

  static constexpr int indexOf(int x, int y) { return (y + rimRows + 1) * stride + x + rimColumns; }

  /// Reads the square whose top left pixel is (left, top).
  void read(const Level& level, int left, int top);

  /// Writes the alpha of the unknown pixels back.
  void write(Level& level) const;

  /// `value` in the lanes that have the role, and 0 in the others.
  F32x4 ifRole(int at, int bit, F32x4 value) const {
    return (quadRoles[at / 4] & bit) != 0 ? value : F32x4{};
  }

  std::array<F32x4, 3> colourAt(int at) const { return {colour[0][at], colour[1][at], colour[2][at]}; }

  Rect area;               ///< The square, clipped to the level.
  std::vector<int> quads;  ///< Those of the square that have an unknown pixel.
  std::array<simd::I32x4, length / 4> quadRoles;
  std::array<Field, 3> colour;  ///< 0 to 1.
  Field visible;                ///< 1, or 0 where transparent or beyond the border.
  Field unknown;                ///< 1 or 0.
  Field alpha;
  Field prior;       ///< The alpha that the pixel's colour suggests.
  Field confidence;  ///< The prior's weight.
};

}  // namespace histocut::detail::matting
