#pragma once

#include <array>
#include <cstdint>

#include "histocut/core/simd.hpp"

namespace histocut::detail {

/// The mean of four pixels, byte by byte; it works on a word or on a vector of them.
template <typename Word>
Word meanOfFour(Word a, Word b, Word c, Word d) {
  const auto alternateBytes = [&](int shift) {
    const uint32_t mask = 0x00ff00ff;
    const Word sum = (a >> shift & mask) + (b >> shift & mask) + (c >> shift & mask) + (d >> shift & mask);
    return ((sum + 0x00020002) >> 2 & mask) << shift;
  };
  return alternateBytes(0) | alternateBytes(8);
}

/// Two rows of eight packed pixels, halved into four.
inline simd::U32x4 halveEight(const void* upper, const void* lower) {
  using Row = std::array<simd::U32x4, 2>;
  const auto [a, b] = simd::load<Row>(upper);
  const auto [c, d] = simd::load<Row>(lower);
  return meanOfFour<simd::U32x4>(
      __builtin_shufflevector(a, b, 0, 2, 4, 6), __builtin_shufflevector(a, b, 1, 3, 5, 7),
      __builtin_shufflevector(c, d, 0, 2, 4, 6), __builtin_shufflevector(c, d, 1, 3, 5, 7));
}

}  // namespace histocut::detail
