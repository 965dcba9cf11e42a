#pragma once

#include <optional>

#include "histocut/core/error.hpp"

namespace histocut::detail {

/// Fitting costs are in nats, times this.
inline constexpr double costScale = 256;

/// Rejects weights of a fitting energy whose integer costs would not fit.
template <typename Options>
void requireFitWeights(const Options& options) {
  requireInRange("smoothness", std::optional(options.smoothness).value_or(0), 0, 1000);
  requireInRange("outlierCost", options.outlierCost, 0, 1000);
  if (options.labelCost) requireInRange("labelCost", *options.labelCost, 0, 1e9);
  requireInRange("histogramWeight", options.histogramWeight, 0, 100);
  requireInRange("bins", options.bins, 1, 32);
  requireInRange("maxIterations", options.maxIterations, 1, 1000);
}

}  // namespace histocut::detail
