#pragma once

#include <cstdint>
#include <span>

/// Sorting and selection, compiled once: each use of the standard ones adds a kilobyte to the wasm.
namespace histocut::detail {

/// A key that sorts by `rank`, then by `index`, which its low half gives back.
inline uint64_t sortKey(uint32_t rank, uint32_t index) {
  return uint64_t{rank} << 32 | index;
}

inline int32_t indexOfKey(uint64_t key) {
  return static_cast<int32_t>(key & 0xFFFFFFFFU);
}

void sortRising(std::span<uint64_t> keys);
void sortRising(std::span<double> values);

/// The value that would stand at `rank` after sorting. It reorders the values.
double valueOfRank(std::span<double> values, size_t rank);

}  // namespace histocut::detail
