#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "histocut/core/progress.hpp"
#include "histocut/flow/push_relabel.hpp"

namespace histocut {

/// The minimum s-t cut of any graph with integer capacities. An object keeps its memory from one graph to the
/// next. The two capacities of an edge must sum to less than 2^63, and so must the positive excesses.
class GraphFlow {
 public:
  /// Starts a new graph, with no edges and no excess.
  void reset(int nodeCount);

  int addNode() {
    excess_.push_back(0);
    return static_cast<int>(excess_.size()) - 1;
  }

  /// Adds a link from the source if `amount` is positive, or to the sink if it is negative.
  void addExcess(int node, int64_t amount) { excess_[node] += amount; }

  /// Capacities are not negative, and the two nodes differ.
  void addEdge(int from, int to, int64_t capacity, int64_t reverseCapacity) {
    if ((capacity | reverseCapacity) != 0) edges_.push_back({from, to, capacity, reverseCapacity});
  }

  /// The nodes of the smallest source side, in no special order. The span lasts until the next reset.
  std::span<const int32_t> solve(Progress progress = {});

 private:
  struct Edge {
    int32_t from;
    int32_t to;
    int64_t capacity;
    int64_t reverseCapacity;
  };
  struct Arc {
    int32_t head;
    int32_t reverse;
    int64_t residual;
  };
  struct Network;

  void sortArcsByTail();

  std::vector<int64_t> excess_;
  std::vector<Edge> edges_;
  std::vector<Arc> arcs_;
  std::vector<int32_t> firstArc_;
  std::vector<int32_t> cursor_;
  std::vector<int32_t> sources_;
  PushRelabel solver_;
};

}  // namespace histocut
