#pragma once

#include <bit>
#include <cstdint>
#include <vector>

#include "histocut/core/simd_lanes.hpp"

/// Activations are 16-bit fixed-point numbers and the sums of convolutions are exact, so every platform and
/// any number of threads give the same result.
namespace histocut::detail::network {

/// The activation that stands for 1. Winograd's transform adds four activations, so they must stay below 64;
/// those of the trained network stay below about 40.
inline constexpr float activationScale = 128;

/// A square grid of activations, with the channels of each place together. A rim of zeros surrounds it, so
/// that a 3×3 kernel needs no test for the border.
class Tensor {
 public:
  Tensor(int side, int channels)
      : side_(side), channels_(channels), values_(static_cast<size_t>(side + 2) * (side + 2) * channels) {}

  int side() const { return side_; }
  int channels() const { return channels_; }
  int rowLength() const { return (side_ + 2) * channels_; }
  int16_t* at(int x, int y) { return &values_[(y + 1) * rowLength() + (x + 1) * channels_]; }
  const int16_t* at(int x, int y) const { return &values_[(y + 1) * rowLength() + (x + 1) * channels_]; }

 private:
  int side_;
  int channels_;
  std::vector<int16_t> values_;
};

/// The nearest activations to eight numbers.
inline simd::I16x8 toActivations(simd::F32x4 low, simd::F32x4 high) {
  // Adding 1.5 × 2²³ leaves a float's nearest integer in its low bits.
  static constexpr float shifter = 12582912;
  const auto nearest = [](simd::F32x4 values) {
    return std::bit_cast<simd::I32x4>(std::bit_cast<simd::U32x4>(values + shifter) -
                                      std::bit_cast<uint32_t>(shifter));
  };
  return simd::narrow(nearest(low), nearest(high));
}

}  // namespace histocut::detail::network
