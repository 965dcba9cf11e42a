#pragma once

#include <optional>

#include "histocut/core/team.hpp"
#include "histocut/flow/numbers.hpp"

namespace histocut::detail {

/// What a solver must know of some capacities to choose its integers.
struct CapacityRange {
  double largest = 0;  ///< Of the finite ones.
  bool hasInfinity = false;
  bool hasFractions = false;
};

struct CapacityRanges {
  CapacityRange terminals;
  CapacityRange edges;
};

/// Rejects NaN, negative numbers and finite ones past maxFiniteCost, naming the array and the index.
CapacityRanges checkCapacities(const Numbers& source, const Numbers& sink, const Numbers& capacity,
                               const std::optional<Numbers>& reverseCapacity, Team& team);

}  // namespace histocut::detail
