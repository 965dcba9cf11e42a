#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "histocut/core/progress.hpp"
#include "histocut/flow/incremental_bfs.hpp"

namespace histocut::detail {

/// The minimum s-t cut of any graph with integer capacities. An object keeps its memory from one graph to the
/// next. The two capacities of an edge must sum to less than 2^63. So must the sizes of all excesses, unless
/// at each node the size of the excess and the capacities sum to less than 2^62.
///
/// Incremental breadth-first search is fastest while paths are short. When they grow long, push-relabel takes
/// over from the flow so far.
class GraphFlow {
 public:
  /// Starts a new graph, with no edges and no excess.
  void reset(int nodeCount) {
    excess_.assign(nodeCount, 0);
    firstArc_.assign(nodeCount + 2, 0);
  }

  int addNode() {
    excess_.push_back(0);
    firstArc_.push_back(0);
    return static_cast<int>(excess_.size()) - 1;
  }

  /// Adds a link from the source if `amount` is positive, or to the sink if it is negative.
  void addExcess(int node, int64_t amount) { excess_[node] += amount; }

  /// Edges are given twice, so that they need no list here. First each is announced. Its nodes differ.
  void announceEdge(int from, int to) {
    ++firstArc_[from + 2];
    ++firstArc_[to + 2];
  }

  /// Then room is made for them all.
  void placeEdges();

  /// Then each gets its capacities, which are not negative.
  void addEdge(int from, int to, int64_t capacity, int64_t reverseCapacity) {
    // Evening out the two excesses costs next to nothing here, and cancels much of a noisy graph's flow.
    const int64_t flow = std::min(std::max((excess_[from] - excess_[to]) / 2, -reverseCapacity), capacity);
    excess_[from] -= flow;
    excess_[to] += flow;
    const int32_t out = firstArc_[from + 1]++;
    const int32_t back = firstArc_[to + 1]++;
    arcs_[out] = {to, back, capacity - flow};
    arcs_[back] = {from, out, reverseCapacity + flow};
  }

  /// The nodes of the smallest source side, in rising order. The span lasts until the next reset.
  std::span<const int32_t> solve(Progress progress = {});

 private:
  struct Arc {
    int32_t head;
    int32_t reverse;
    int64_t residual;
  };
  struct Network;

  std::vector<int64_t> excess_;
  std::unique_ptr<Arc[]> arcs_;  ///< Sorted by tail. A vector would spend a pass on zeroing them.
  int32_t arcRoom_ = 0;
  /// Node n's count of arcs is gathered at n + 2. A running sum then puts its first arc at n + 1, where it
  /// serves as the cursor while arcs are added. That leaves the first arc of node n at n.
  std::vector<int32_t> firstArc_;
  IncrementalBfs search_;
};

}  // namespace histocut::detail
