#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <limits>
#include <type_traits>

#if defined(__wasm_simd128__)
#include <wasm_simd128.h>
#elif defined(__SSE2__)
#include <emmintrin.h>
#endif

/// 128-bit vectors on the compilers' vector extensions. A comparison gives all ones in the lanes where it
/// holds. Intrinsics appear only for the few operations that the extensions cannot spell.
namespace histocut::detail::simd {

using U8x16 [[gnu::vector_size(16)]] = uint8_t;
using I16x8 [[gnu::vector_size(16)]] = int16_t;
using U16x8 [[gnu::vector_size(16)]] = uint16_t;
using I32x4 [[gnu::vector_size(16)]] = int32_t;
using U32x4 [[gnu::vector_size(16)]] = uint32_t;
using F32x4 [[gnu::vector_size(16)]] = float;

template <typename Vector>
inline Vector load(const void* from) {
  Vector vector;
  std::memcpy(&vector, from, sizeof vector);
  return vector;
}

template <typename Vector>
inline void store(void* to, Vector vector) {
  std::memcpy(to, &vector, sizeof vector);
}

template <typename Vector>
inline Vector min(Vector a, Vector b) {
  return b < a ? b : a;
}

template <typename Vector>
inline Vector max(Vector a, Vector b) {
  return a < b ? b : a;
}

/// Bit i is lane i of a comparison's result.
template <typename Vector>
inline unsigned laneBits(Vector comparison) {
  unsigned bits = 0;
  for (unsigned i = 0; i < sizeof comparison / sizeof comparison[0]; ++i) bits |= (comparison[i] & 1U) << i;
  return bits;
}

/// Wide lanes are given room enough not to overflow, so only 16-bit lanes really saturate.
template <typename Vector>
inline Vector addSaturated(Vector a, Vector b) {
  using Lane = std::remove_cvref_t<decltype(a[0])>;
  if constexpr (sizeof(Lane) > 2) return a + b;
  Vector sum = a;
  for (unsigned i = 0; i < sizeof a / sizeof a[0]; ++i) {
    sum[i] = std::clamp<int>(a[i] + b[i], std::numeric_limits<Lane>::min(), std::numeric_limits<Lane>::max());
  }
  return sum;
}

#if defined(__wasm_simd128__)
inline I16x8 addSaturated(I16x8 a, I16x8 b) {
  return reinterpret_cast<I16x8>(
      wasm_i16x8_add_sat(reinterpret_cast<v128_t>(a), reinterpret_cast<v128_t>(b)));
}

inline unsigned laneBits(I16x8 comparison) {
  return wasm_i16x8_bitmask(reinterpret_cast<v128_t>(comparison));
}
#elif defined(__SSE2__)
inline I16x8 addSaturated(I16x8 a, I16x8 b) {
  return reinterpret_cast<I16x8>(_mm_adds_epi16(reinterpret_cast<__m128i>(a), reinterpret_cast<__m128i>(b)));
}

inline unsigned laneBits(I16x8 comparison) {
  return _mm_movemask_epi8(_mm_packs_epi16(reinterpret_cast<__m128i>(comparison), _mm_setzero_si128()));
}
#endif

}  // namespace histocut::detail::simd
