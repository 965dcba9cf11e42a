#pragma once

#include <cstdint>

#include "histocut/core/plane.hpp"
#include "histocut/core/simd_lanes.hpp"

namespace histocut::detail {

/// Calls `visit(i)`, in order, wherever one of a[i] and b[i] is object and the other background.
/// Such places are rare in real masks, so sixteen pixels are dismissed at a time.
template <typename Visit>
void forEachChange(const uint8_t* a, const uint8_t* b, int length, Visit visit) {
  const auto scan = [&](int from, int to) {
    for (int i = from; i < to; ++i) {
      if ((a[i] == 0) != (b[i] == 0)) visit(i);
    }
  };
  int start = 0;
  for (; start + 16 <= length; start += 16) {
    const auto differs =
        (simd::load<simd::U8x16>(a + start) == 0) ^ (simd::load<simd::U8x16>(b + start) == 0);
    if (simd::anyLane(differs)) scan(start, start + 16);
  }
  scan(start, length);
}

/// Calls `visit(x, y, dx, dy)` wherever (x, y) and its neighbour to the right or below, at (x + dx, y + dy),
/// are on different sides.
template <typename Visit>
void forEachCrossing(const MaskView& mask, Visit visit) {
  for (int y = 0; y < mask.height; ++y) {
    forEachChange(mask.row(y), mask.row(y) + 1, mask.width - 1, [&](int x) { visit(x, y, 1, 0); });
    if (y > 0) forEachChange(mask.row(y - 1), mask.row(y), mask.width, [&](int x) { visit(x, y - 1, 0, 1); });
  }
}

}  // namespace histocut::detail
