#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "histocut/core/rect.hpp"
#include "histocut/energy/costs.hpp"
#include "histocut/flow/push_relabel.hpp"

namespace histocut {

/// The cut of an expansion over a rectangle of a grid, for data and pairwise costs alone. The graph is a few
/// planes of numbers, so building it vectorises, and so do the first pushes, which settle most of the flow.
template <typename C>
class GridExpansion {
 public:
  /// Builds the graph. `costs` are alpha's over `area`; `labels` and `presentCosts` cover the whole grid.
  void build(const SiteGraph& graph, const BasicPairwise<C>& pairwise, std::span<const Label> labels,
             std::span<const C> presentCosts, Label alpha, const Rect& area, std::span<const C> costs);

  /// For each pixel of row y of the area, what it gains by taking alpha. Gains may be changed before a solve,
  /// and raised after one, to solve again from the flow so far.
  C* gains(int y) { return excess_.data() + nodeAt(area_.left, y); }

  /// The most that may be added to a gain in all. It is more than enough to make a pixel take alpha.
  static constexpr C decisiveGain = 32 * basicCostLimit<C>;

  /// Calls visit(x, y) for each pixel that takes alpha in the best move.
  template <typename Visit>
  void solve(Visit visit) {
    for (const int32_t node : cut()) visit(area_.left - 1 + node % stride_, area_.top - 1 + node / stride_);
  }

 private:
  template <int Directions>
  struct Network;

  int nodeAt(int x, int y) const { return (y - area_.top + 1) * stride_ + x - area_.left + 1; }
  int stepOf(int direction) const { return gridSteps[direction].dy * stride_ + gridSteps[direction].dx; }
  C* forward(int direction) { return residual_.data() + 2 * direction * nodeCount_; }
  C* backward(int direction) { return forward(direction) + nodeCount_; }
  void spreadExcess();
  std::span<const int32_t> cut();

  // The nodes are the area and a rim of one pixel. The rim's deficits are too deep to fill, so no search
  // passes it, and no bounds are checked.
  Rect area_;
  int stride_ = 0;
  int nodeCount_ = 0;
  int directions_ = 0;
  std::vector<C> excess_;
  std::vector<C> residual_;  ///< For each direction two planes, indexed by the edge's first node.
  std::vector<C> rows_;
  std::vector<int32_t> sources_;
  PushRelabel solver_;
};

}  // namespace histocut
