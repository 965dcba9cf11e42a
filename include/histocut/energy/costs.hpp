#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <span>
#include <type_traits>
#include <utility>

#include "histocut/core/rect.hpp"
#include "histocut/energy/site_graph.hpp"

/// How an energy's costs reach the engine. They are integers: multiply real costs by a scale, such as 100 or
/// 1000, and round. Applications use 32 bits, which the unprefixed names stand for; the Basic templates also
/// come in 64 bits, for energies of a wider range.
namespace histocut {

using Cost = int32_t;

/// No data or pairwise cost may be larger than this in magnitude: 2^24 in 32 bits.
template <typename C>
inline constexpr C basicCostLimit = C{1} << (8 * sizeof(C) - 8);
inline constexpr Cost costLimit = basicCostLimit<Cost>;

/// The data cost of a label that a site may not take.
template <typename C>
inline constexpr C basicForbidden = std::numeric_limits<C>::max();
inline constexpr Cost forbidden = basicForbidden<Cost>;

/// Writes the data costs of `label` at the sites of `area`, row by row with no gaps.
template <typename C>
using BasicDataCosts = std::function<void(Label label, const Rect& area, std::span<C> costs)>;
using DataCosts = BasicDataCosts<Cost>;

/// The cost of each edge for each pair of labels. Make one with PairwiseFunction.
template <typename C>
class BasicPairwise {
 public:
  virtual ~BasicPairwise() = default;

  virtual C cost(const Edge& edge, Label first, Label second) const = 0;

  /// For `count` grid edges side by side from `start`: each one's cost under `labels`, then with `alpha` at
  /// its first site, then with `alpha` at its second.
  virtual void expansionCosts(Edge start, int count, const Label* labels, Label alpha, C* now, C* firstMoved,
                              C* secondMoved) const = 0;
};
using Pairwise = BasicPairwise<Cost>;

/// Pairwise costs from function(edge, label at edge.first, label at edge.second), which must be 0 for equal
/// labels. It may depend on the edge in any way: a contrast weight, or the gap between two planes there. It
/// is inlined into a loop over a row, which vectorises if the function has no branches or table look-ups:
///
///   const PairwiseFunction linear([](const Edge&, Label a, Label b) { return 300 * std::min(std::abs(a - b),
///   2); });
template <typename Function, typename C = std::invoke_result_t<Function, Edge, Label, Label>>
class PairwiseFunction final : public BasicPairwise<C> {
 public:
  explicit PairwiseFunction(Function function) : function_(std::move(function)) {}

  C cost(const Edge& edge, Label first, Label second) const override {
    return function_(edge, first, second);
  }

  void expansionCosts(Edge start, int count, const Label* labels, Label alpha, C* __restrict now,
                      C* __restrict firstMoved, C* __restrict secondMoved) const override {
    for (int i = 0; i < count; ++i) {
      const Edge edge{start.index + i, start.first + i, start.second + i};
      now[i] = function_(edge, labels[edge.first], labels[edge.second]);
      firstMoved[i] = function_(edge, alpha, labels[edge.second]);
      secondMoved[i] = function_(edge, labels[edge.first], alpha);
    }
  }

 private:
  Function function_;
};

/// The sum of the pairwise costs of the edges that start in the rows from `top` to before `bottom`.
template <typename Costs>
int64_t pairwiseEnergy(const SiteGraph& graph, const Costs& pairwise, std::span<const Label> labels, int top,
                       int bottom) {
  int64_t sum = 0;
  graph.forEachEdgeFrom(top, bottom, [&](const Edge& edge) {
    if (labels[edge.first] != labels[edge.second])
      sum += pairwise.cost(edge, labels[edge.first], labels[edge.second]);
  });
  return sum;
}

}  // namespace histocut
