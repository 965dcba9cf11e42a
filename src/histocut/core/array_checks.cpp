// The wasm compiles this file for size.
#include "histocut/core/array_checks.hpp"

#include <algorithm>
#include <limits>

#include "histocut/core/error.hpp"

namespace histocut::detail {

void requireLength(std::string_view name, size_t length, size_t expected, std::string_view rule) {
  if (length != expected)
    failInvalid({name, " has length ", length, "; it must have ", expected, ", ", rule});
}

void requireIndices(std::string_view name, std::span<const uint32_t> indices, size_t count) {
  uint32_t largest = 0;
  for (const uint32_t index : indices) largest = std::max(largest, index);
  if (largest < count) return;
  for (size_t i = 0; i < indices.size(); ++i) {
    if (indices[i] >= count)
      failInvalid({name, "[", i, "] is ", indices[i], "; it must be less than ", count});
  }
}

bool requireCosts(std::string_view name, std::span<const double> costs, Sign sign) {
  const double lowest = sign == Sign::Any ? -maxFiniteCost : 0;
  bool infinite = false;
  for (size_t i = 0; i < costs.size(); ++i) {
    if (costs[i] >= lowest && costs[i] <= maxFiniteCost) [[likely]]
      continue;
    if (costs[i] != std::numeric_limits<double>::infinity()) {
      failInvalid({name, "[", i, "] is ", costs[i], "; it must be from ", lowest, " to ", maxFiniteCost,
                   ", or Infinity"});
    }
    infinite = true;
  }
  return infinite;
}

}  // namespace histocut::detail
