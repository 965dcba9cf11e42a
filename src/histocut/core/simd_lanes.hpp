#pragma once

#include <array>
#include <bit>

#include "histocut/core/simd.hpp"

/// Vector operations that cross lanes or change their type.
namespace histocut::detail::simd {

/// Whether any lane is not 0.
template <typename Vector>
inline bool anyLane(Vector vector) {
  const auto halves = std::bit_cast<std::array<uint64_t, 2>>(vector);
  return (halves[0] | halves[1]) != 0;
}

inline float laneSum(F32x4 vector) {
  return (vector[0] + vector[1]) + (vector[2] + vector[3]);
}

inline F32x4 toFloats(I32x4 vector) {
  return __builtin_convertvector(vector, F32x4);
}

/// Four bytes, one to a lane.
inline F32x4 loadBytesAsFloats(const uint8_t* from) {
  const auto bytes = std::bit_cast<U8x16>(U32x4{load<uint32_t>(from), 0, 0, 0});
  return toFloats(std::bit_cast<I32x4>(
      __builtin_shufflevector(bytes, U8x16{}, 0, 16, 16, 16, 1, 16, 16, 16, 2, 16, 16, 16, 3, 16, 16, 16)));
}

inline F32x4 clamp(F32x4 vector, float low, float high) {
  return min(max(vector, F32x4{} + low), F32x4{} + high);
}

// `dotPairs` multiplies lane by lane and adds neighbouring products. `narrow` joins two vectors, saturating.
#if defined(__wasm_simd128__)
inline I32x4 dotPairs(I16x8 a, I16x8 b) {
  return I32x4(wasm_i32x4_dot_i16x8(v128_t(a), v128_t(b)));
}
inline I16x8 narrow(I32x4 low, I32x4 high) {
  return I16x8(wasm_i16x8_narrow_i32x4(v128_t(low), v128_t(high)));
}
#elif defined(__SSE2__)
inline I32x4 dotPairs(I16x8 a, I16x8 b) {
  return I32x4(_mm_madd_epi16(__m128i(a), __m128i(b)));
}
inline I16x8 narrow(I32x4 low, I32x4 high) {
  return I16x8(_mm_packs_epi32(__m128i(low), __m128i(high)));
}
#else
inline I32x4 dotPairs(I16x8 a, I16x8 b) {
  const auto even = [](I16x8 x) { return I32x4(U32x4(x) << 16) >> 16; };
  return even(a) * even(b) + (I32x4(a) >> 16) * (I32x4(b) >> 16);
}
inline I16x8 narrow(I32x4 low, I32x4 high) {
  const auto saturated = [](I32x4 x) { return I16x8(min(max(x, I32x4{} + INT16_MIN), I32x4{} + INT16_MAX)); };
  return __builtin_shufflevector(saturated(low), saturated(high), 0, 2, 4, 6, 8, 10, 12, 14);
}
#endif

}  // namespace histocut::detail::simd
