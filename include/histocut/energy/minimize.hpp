#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <span>
#include <variant>
#include <vector>

#include "histocut/core/convergence.hpp"
#include "histocut/core/progress.hpp"
#include "histocut/flow/grid_shape.hpp"

namespace histocut {

inline constexpr int maxLabels = 65'536;
inline constexpr int maxTableLabels = 1'024;
inline constexpr int64_t maxSites = 8'000'000;
inline constexpr int64_t maxUnaryCosts = 128'000'000;

/// Edges of the layered graph that the exact method builds.
inline constexpr int64_t maxExactEdges = 16'000'000;

enum class DistanceType { Potts, Linear, Quadratic };

/// weight · min(d, truncate), where for labels a and b, d is [a ≠ b], |a − b| or (a − b)².
struct LabelDistance {
  DistanceType type = DistanceType::Potts;
  double weight = 1;
  double truncate = std::numeric_limits<double>::infinity();
};

/// −weight · Σ n ln n, where n runs over the number of sites of each label in each bin.
struct HistogramTerm {
  std::span<const uint32_t> bins;  ///< One for each site.
  double weight = 1;
};

/// Σ unary + Σ edge weight · pairwise + the histogram term + the cost of each label in use.
/// An infinite unary cost, edge weight, table entry or label cost is a hard constraint.
struct EnergyModel {
  int labelCount = 0;
  std::span<const double> unary;  ///< [site * labelCount + label]

  /// Exactly one of the two. `edges` holds two sites an edge.
  std::optional<GridShape> grid{};
  std::optional<std::span<const uint32_t>> edges{};

  /// One for each edge; 1 if absent. On a grid, a plane for each of its forward steps.
  std::optional<std::span<const double>> weights{};

  /// A table is indexed by [label at an edge's first site * labelCount + label at its second].
  std::variant<LabelDistance, std::span<const double>> pairwise{};

  std::optional<std::span<const double>> labelCosts{};
  std::optional<HistogramTerm> histogram{};
};

enum class MinimizeMethod {
  Auto,       ///< Exact where the energy and its size allow, else expansion for a metric, else swap.
  Expansion,  ///< Needs V(a, c) + V(b, b) <= V(a, b) + V(b, c).
  Swap,       ///< Needs V(a, a) + V(b, b) <= V(a, b) + V(b, a).
  Exact,      ///< Needs a convex, or more generally submodular, V, and no histogram term or label costs.
};

struct MinimizeOptions {
  MinimizeMethod method = MinimizeMethod::Auto;
  /// Where the moves start. By default, and where a given label is forbidden, the unary costs choose.
  std::optional<std::span<const uint32_t>> initial{};
  int maxIterations = 100;  ///< Sweeps over all labels, or over all pairs of them.
  ProgressCallback onProgress{};
};

struct MinimizeResult : Convergence {
  std::vector<uint16_t> labels;
  MinimizeMethod method = MinimizeMethod::Exact;  ///< The one that ran.
};

/// Finds a labelling of low energy by graph cuts. The energies reported are summed from the model's own
/// numbers.
MinimizeResult minimize(const EnergyModel& model, const MinimizeOptions& options = {});

}  // namespace histocut
