// The wasm compiles this file for size.
#include "histocut/energy/minimize.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "histocut/core/array_checks.hpp"
#include "histocut/core/error.hpp"
#include "histocut/energy/checked_model.hpp"
#include "histocut/energy/layered_graph.hpp"
#include "histocut/energy/model_moves.hpp"

namespace histocut {

using namespace detail;

namespace {

/// Labels a, b, c for which the way from a to c through b is cheaper than the direct one, if there are any.
/// With `roundTrips`, only those with c = a: they are what a swap cannot take.
std::optional<std::array<Label, 3>> findShortcut(const CheckedModel& model, bool roundTrips) {
  // If a formula has one, its first three labels do.
  const int count = model.table().empty() ? std::min(model.labelCount(), 3) : model.labelCount();
  for (Label a = 0; a < count; ++a) {
    for (Label b = 0; b < count; ++b) {
      const double firstLeg = model.distance(a, b);
      for (Label c = roundTrips ? a : 0; c < (roundTrips ? a + 1 : count); ++c) {
        const double direct = model.distance(a, c);
        if (firstLeg + model.distance(b, c) < direct - model.slack(2 * std::abs(direct))) return {{a, b, c}};
      }
    }
  }
  return std::nullopt;
}

/// Whether the layered graph serves. If the caller insists on it, the reason why not is an error.
bool solvesExactly(const CheckedModel& model, const LayeredGraph& layered, bool insist) {
  bool counts = model.histogramWeight() > 0;
  for (Label label = 0; label < model.labelCount(); ++label) counts |= model.labelCost(label) > 0;
  if (counts && model.labelCount() > 1) {
    if (insist) failInvalid({"method is 'exact', which takes no histogram or labelCosts; use 'auto'"});
  } else if (const auto& at = layered.violation()) {
    const auto [a, b] = *at;
    if (insist) {
      failInvalid({"method is 'exact', which needs a convex pairwise cost, but V(", a, ", ", b, ") + V(",
                   a + 1, ", ", b + 1, ") exceeds V(", a + 1, ", ", b, ") + V(", a, ", ", b + 1,
                   "); use 'auto'"});
    }
  } else if (layered.edgeCount() > maxExactEdges) {
    if (insist)
      fail(ErrorCode::TooLarge,
           {"method is 'exact', whose graph would pass the limit of ", maxExactEdges, " edges; use 'auto'"});
  } else {
    return true;
  }
  return false;
}

MinimizeMethod chooseMoves(const CheckedModel& model, MinimizeMethod asked) {
  if (const auto trip = findShortcut(model, true)) {
    const auto [a, b, c] = *trip;
    failInvalid({"pairwise makes labels ",
                 a,
                 " and ",
                 b,
                 " cheaper apart than together, which no cut can express: V(",
                 a,
                 ", ",
                 b,
                 ") + V(",
                 b,
                 ", ",
                 a,
                 ") must be at least V(",
                 a,
                 ", ",
                 a,
                 ") + V(",
                 b,
                 ", ",
                 b,
                 ")"});
  }
  if (asked == MinimizeMethod::Swap) return asked;
  const auto shortcut = findShortcut(model, false);
  if (shortcut && asked == MinimizeMethod::Expansion) {
    const auto [a, b, c] = *shortcut;
    failInvalid({"method is 'expansion', which needs a metric, but labels ", a, ", ", b, " and ", c,
                 " break the triangle inequality: ", a, " to ", c, " costs more than by way of ", b,
                 "; use 'swap'"});
  }
  return shortcut ? MinimizeMethod::Swap : MinimizeMethod::Expansion;
}

std::vector<Label> solve(const CheckedModel& model, const MinimizeOptions& options, MinimizeResult& result) {
  // Only moves start from the initial labels, so they are what scores them.
  const bool onlyScores = options.initial && options.maxIterations == 0;
  if ((options.method == MinimizeMethod::Auto && !onlyScores) || options.method == MinimizeMethod::Exact) {
    const LayeredGraph layered(model);
    if (solvesExactly(model, layered, options.method == MinimizeMethod::Exact)) {
      std::vector<Label> labels = layered.solve(Progress(options.onProgress));
      result.energy = model.evaluate(labels);
      result.trace = {result.energy.total()};
      return labels;
    }
  }
  result.method = chooseMoves(model, options.method);
  return runMoves(model, options, result);
}

}  // namespace

MinimizeResult minimize(const EnergyModel& model, const MinimizeOptions& options) {
  const CheckedModel checked(model);
  requireInRange("maxIterations", options.maxIterations, 0, 1e6);
  if (options.initial) {
    requireLength("initial", options.initial->size(), checked.siteCount(), "one for each site");
    requireIndices("initial", *options.initial, model.labelCount);
  }
  MinimizeResult result;
  const std::vector<Label> labels = solve(checked, options, result);
  if (!std::isfinite(result.energy.total()) && result.stop != Stop::MaxIterations) {
    failInvalid(
        {result.stop == Stop::Exact
             ? "every labelling breaks an infinite pairwise cost"
             : "the moves found no labelling that avoids every infinite pairwise cost; give one as initial"});
  }
  result.labels.assign(labels.begin(), labels.end());
  return result;
}

}  // namespace histocut
