#pragma once

#include <cstdint>

namespace histocut::detail {

/// SplitMix64: the same numbers on every platform, which the standard distributions do not promise.
class Random {
 public:
  explicit Random(uint64_t seed) : state_(seed) {}

  uint32_t next() {
    uint64_t bits = state_ += 0x9E3779B97F4A7C15U;
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EBU;
    return static_cast<uint32_t>((bits ^ (bits >> 31)) >> 32);
  }

  /// From 0 to count − 1.
  uint32_t below(uint32_t count) { return static_cast<uint32_t>(uint64_t{next()} * count >> 32); }

 private:
  uint64_t state_;
};

}  // namespace histocut::detail
