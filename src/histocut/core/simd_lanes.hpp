#pragma once

#include <array>
#include <bit>

#include "histocut/core/simd.hpp"

/// Vector operations that cross lanes or change their type.
namespace histocut::simd {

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

}  // namespace histocut::simd
