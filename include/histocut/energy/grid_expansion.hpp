#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "histocut/core/rect.hpp"
#include "histocut/energy/costs.hpp"
#include "histocut/flow/incremental_bfs.hpp"

namespace histocut::detail {

/// The cut of an expansion over a rectangle of a grid, for data and pairwise costs alone. The graph is a few
/// planes of numbers, so building it vectorises, and so do the first pushes, which settle most of the flow.
template <typename C>
class GridExpansion {
 public:
  /// Builds the graph. `costs` are alpha's over `area`; `labels` and `presentCosts` cover the whole grid.
  void build(const SiteGraph& graph, const BasicPairwise<C>& pairwise, std::span<const Label> labels,
             std::span<const C> presentCosts, Label alpha, const Rect& area, std::span<const C> costs);

  /// From now on, a hard move's flow is kept while there is room, and the next move of its label over the
  /// same area starts from it (Alahari, Kohli and Torr 2008). Few labels change between late sweeps, so
  /// little is left to do.
  void keepFlows(size_t bytes) { room_ = bytes / sizeof(C); }

  /// A pixel's node, which counts along the rows of the area.
  int nodeAt(int x, int y) const { return (y - area_.top + margin()) * stride_ + x - area_.left + 1; }
  int columnOf(int node) const { return area_.left - 1 + node % stride_; }
  int rowOf(int node) const { return area_.top - margin() + node / stride_; }

  /// Makes alpha more attractive to a pixel, or less. After a solve, the next starts from the flow so far.
  void addGain(int node, C gain) { excess_[node] += gain; }

  /// A gain that outweighs all of a pixel's costs. The gains added to one must stay below twice this.
  static constexpr C decisiveGain = 16 * basicCostLimit<C>;

  /// The nodes that take alpha in the best move. The span lasts until the next solve.
  std::span<const int32_t> solve();

 private:
  struct Network;

  /// The forward residuals that a move left.
  struct KeptFlow {
    Rect area;
    std::vector<C> residuals;
  };

  int margin() const { return 2 * reach_ + 1; }
  int stepOf(int direction) const { return shape_.step(direction).dy * stride_ + shape_.step(direction).dx; }
  C* forward(int direction) { return residual_.data() + 2 * direction * nodeCount_; }
  C* backward(int direction) { return forward(direction) + nodeCount_; }
  void keepFlow();
  bool restoreFlow();
  int evenOutExcess();
  std::span<const int32_t> pushAndRelabel();

  // The nodes are the area, a rim of one step whose deficits are too deep to fill, and above and below that
  // rows without arcs, so that no bounds are checked.
  Rect area_;
  Label alpha_ = 0;
  GridShape shape_;
  int reach_ = 1;  ///< The rows that an edge can span: one, or a slice.
  int stride_ = 0;
  int nodeCount_ = 0;
  int directions_ = 0;
  bool solved_ = false;
  std::vector<C> excess_;
  std::vector<C> residual_;  ///< For each direction two planes, indexed by the edge's first node.
  std::vector<C> rows_;
  IncrementalBfs search_;
  std::vector<int32_t> sourceSide_;
  std::vector<KeptFlow> kept_;  ///< For each label.
  size_t room_ = 0;             ///< For so many more residuals.
};

}  // namespace histocut::detail
