#pragma once

#include <vector>

#include "histocut/energy/checked_model.hpp"

namespace histocut::detail {

/// Rounds a model's costs to integers, and runs expansions or swaps on them; `result.method` says which.
/// Fills in the convergence, and returns the labels.
std::vector<Label> runMoves(const CheckedModel& model, const MinimizeOptions& options,
                            MinimizeResult& result);

}  // namespace histocut::detail
