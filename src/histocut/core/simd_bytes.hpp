#pragma once

#include <bit>

#include "histocut/core/simd.hpp"

#if defined(__SSSE3__) && !defined(__wasm_simd128__)
#include <tmmintrin.h>
#endif

/// Arithmetic on sixteen bytes that saturates or rounds, and so stays within bytes.
namespace histocut::detail::simd {

inline U8x16 splatByte(int value) {
  return U8x16{} + static_cast<uint8_t>(value);
}

#if defined(__wasm_simd128__)
inline U8x16 addSaturated(U8x16 a, U8x16 b) {
  return U8x16(wasm_u8x16_add_sat(v128_t(a), v128_t(b)));
}
inline U8x16 average(U8x16 a, U8x16 b) {
  return U8x16(wasm_u8x16_avgr(v128_t(a), v128_t(b)));
}
inline U8x16 countBits(U8x16 a) {
  return U8x16(wasm_i8x16_popcnt(v128_t(a)));
}
inline unsigned equalLanes(U8x16 a, U8x16 b) {
  return wasm_i8x16_bitmask(v128_t(a == b));
}
#elif defined(__SSSE3__)
inline U8x16 addSaturated(U8x16 a, U8x16 b) {
  return U8x16(_mm_adds_epu8(__m128i(a), __m128i(b)));
}
inline U8x16 average(U8x16 a, U8x16 b) {
  return U8x16(_mm_avg_epu8(__m128i(a), __m128i(b)));
}
inline U8x16 countBits(U8x16 a) {
  const __m128i table = _mm_setr_epi8(0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4);
  return U8x16(_mm_shuffle_epi8(table, __m128i(a & 15))) + U8x16(_mm_shuffle_epi8(table, __m128i(a >> 4)));
}
inline unsigned equalLanes(U8x16 a, U8x16 b) {
  return _mm_movemask_epi8(__m128i(a == b));
}
#else
inline U8x16 addSaturated(U8x16 a, U8x16 b) {
  return a + min(b, ~a);
}
/// Halves round up.
inline U8x16 average(U8x16 a, U8x16 b) {
  return (a | b) - ((a ^ b) >> 1);
}
inline U8x16 countBits(U8x16 a) {
  a -= (a >> 1) & 0x55;
  a = (a & 0x33) + ((a >> 2) & 0x33);
  return (a + (a >> 4)) & 15;
}
/// Bit i tells whether lane i is the same in both.
inline unsigned equalLanes(U8x16 a, U8x16 b) {
  return laneBits(a == b);
}
#endif

inline U8x16 absoluteDifference(U8x16 a, U8x16 b) {
  return max(a, b) - min(a, b);
}

/// The lanes of `low` from lane N on, followed by the first N of `high`.
template <int N>
inline U8x16 window(U8x16 low, U8x16 high) {
  return __builtin_shufflevector(low, high, N, N + 1, N + 2, N + 3, N + 4, N + 5, N + 6, N + 7, N + 8, N + 9,
                                 N + 10, N + 11, N + 12, N + 13, N + 14, N + 15);
}

/// The least lane, in every lane.
inline U8x16 leastLane(U8x16 a) {
  a = min(a, window<8>(a, a));
  a = min(a, window<4>(a, a));
  a = min(a, window<2>(a, a));
  return min(a, window<1>(a, a));
}

}  // namespace histocut::detail::simd
