#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <numbers>

/// exp and log built from IEEE arithmetic alone. Platform versions differ in their last bit, which after
/// rounding to integer capacities would make native and wasm masks differ.
namespace histocut::detail {

/// e^x to about 1e-15 relative; 0 below -700. x must be at most 700.
double portableExp(double x);

/// ln x to about 1e-15 relative, for positive normal x.
double portableLog(double x);

/// e^x to about 1e-5 relative, for x up to 80; nearly 0 below -80. Loops over it vectorise.
inline float quickExp(float x) {
  const float power = std::max(x, -80.0F) * std::numbers::log2e_v<float>;
  const auto biased = static_cast<int32_t>(power + 127.5F);
  const float r = (power - static_cast<float>(biased - 127)) * std::numbers::ln2_v<float>;
  const float series = 1 + r * (1 + r * (0.5F + r * (1.0F / 6 + r * (1.0F / 24 + r * (1.0F / 120)))));
  return series * std::bit_cast<float>(biased << 23);
}

/// ln x to about 1e-5, for positive normal x. Loops over it vectorise.
inline float quickLog(float x) {
  const int32_t exponent = (std::bit_cast<int32_t>(x * std::numbers::sqrt2_v<float>) >> 23) - 127;
  const float mantissa = x * std::bit_cast<float>((127 - exponent) << 23);
  const float ratio = (mantissa - 1) / (mantissa + 1);
  const float square = ratio * ratio;
  return ratio * (2 + square * (2.0F / 3 + square * 0.4F)) +
         static_cast<float>(exponent) * std::numbers::ln2_v<float>;
}

/// The probability whose log-odds is x.
inline float logistic(float x) {
  return 1 / (1 + quickExp(std::min(-x, 80.0F)));
}

/// x ln x, which is 0 at 0.
inline double xLogX(double x) {
  return x > 0 ? x * portableLog(x) : 0;
}

/// The nearest integer, halves away from zero. Unlike std::lround it is inlined and vectorises.
template <typename Int = int32_t, typename Real>
Int roundTo(Real x) {
  return static_cast<Int>(x + (x < 0 ? Real{-0.5} : Real{0.5}));
}

template <typename Int>
constexpr Int divideUp(Int value, Int divisor) {
  return (value + divisor - 1) / divisor;
}

}  // namespace histocut::detail
