#include "histocut/core/math.hpp"

#include <bit>
#include <numbers>

namespace histocut::detail {
namespace {
constexpr int mantissaBits = 52;
constexpr int exponentBias = 1023;

double powerOfTwo(int exponent) {
  return std::bit_cast<double>(static_cast<uint64_t>(exponent + exponentBias) << mantissaBits);
}
}  // namespace

double portableExp(double x) {
  if (x < -700) return 0;
  const int exponent = roundTo(x * std::numbers::log2e);
  const double rest = x - exponent * std::numbers::ln2;
  double series = 1;
#pragma GCC unroll 12
  for (int k = 12; k >= 1; --k) series = 1 + series * (rest * (1.0 / k));
  return series * powerOfTwo(exponent);
}

double portableLog(double x) {
  // With x = m 2^e and m near 1, ln m = 2 atanh((m - 1) / (m + 1)), whose series converges fast.
  const auto bits = std::bit_cast<uint64_t>(x * std::numbers::sqrt2);
  const int exponent = static_cast<int>(bits >> mantissaBits) - exponentBias;
  const double mantissa = x * powerOfTwo(-exponent);
  const double ratio = (mantissa - 1) / (mantissa + 1);
  const double square = ratio * ratio;
  double series = 0;
#pragma GCC unroll 10
  for (int k = 19; k >= 1; k -= 2) series = 1.0 / k + series * square;
  return 2 * ratio * series + exponent * std::numbers::ln2;
}

}  // namespace histocut::detail
