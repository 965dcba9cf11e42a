#pragma once

#include <cstdint>

/// exp and log built from IEEE arithmetic alone. Platform versions differ in their last bit, which after
/// rounding to integer capacities would make native and wasm masks differ.
namespace histocut {

/// e^x to about 1e-15 relative; 0 below -700. x must be at most 700.
double portableExp(double x);

/// ln x to about 1e-15 relative, for positive normal x.
double portableLog(double x);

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

}  // namespace histocut
