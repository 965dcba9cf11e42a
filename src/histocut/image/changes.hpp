#pragma once

#include <cstdint>

#include "histocut/core/simd_lanes.hpp"

namespace histocut {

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

}  // namespace histocut
