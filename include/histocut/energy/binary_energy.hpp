#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "histocut/flow/graph_flow.hpp"

namespace histocut {

/// A term of two binary variables as a cut. Up to a constant it is
///   first · x + second · y + forward · x (1 − y) + backward · (1 − x) y.
template <typename Cost>
struct PairCut {
  Cost first;
  Cost second;
  Cost forward;
  Cost backward;
};

/// Reduces the term with the values e00, e01, e10, e11 at (x, y). It is exact if the term is submodular,
/// e00 + e11 <= e01 + e10. Otherwise e01 is raised until it is, which leaves an upper bound that is tight at
/// (0, 0). The linear part is shared as evenly as the capacities allow, which leaves the least flow to move.
template <typename Cost>
PairCut<Cost> reducePair(Cost e00, Cost e01, Cost e10, Cost e11) {
  const Cost both = e11 - e00;
  const Cost first = std::min<Cost>(std::max<Cost>(both >> 1, e11 - e01), e10 - e00);
  return {first, both - first, e10 - e00 - first, std::max<Cost>(e01 - e11 + first, 0)};
}

/// A submodular energy of binary variables, minimised by one cut (Kolmogorov and Zabih 2004). A variable is
/// 1 on the source side. An object keeps its memory from one energy to the next.
class BinaryEnergy {
 public:
  void reset(int variableCount) {
    flow_.reset(variableCount);
    links_.clear();
  }
  int addVariable() { return flow_.addNode(); }

  /// Adds cost · x.
  void addLinear(int x, int64_t cost) { flow_.addExcess(x, -cost); }

  /// Adds a term of two different variables; see reducePair.
  void addPair(int x, int y, int64_t e00, int64_t e01, int64_t e10, int64_t e11) {
    const PairCut<int64_t> cut = reducePair(e00, e01, e10, e11);
    addLinear(x, cut.first);
    addLinear(y, cut.second);
    link(x, y, cut.forward, cut.backward);
  }

  /// Adds cost · x (1 − y), for a cost that is not negative.
  void addImplication(int x, int y, int64_t cost) { link(x, y, cost, 0); }

  /// The variables that are 1 in the minimum with the fewest ones. The span lasts until the next reset.
  std::span<const int32_t> minimize() {
    flow_.placeEdges();
    for (const Link& edge : links_) flow_.addEdge(edge.from, edge.to, edge.forward, edge.backward);
    return flow_.solve();
  }

 private:
  struct Link {
    int32_t from;
    int32_t to;
    int64_t forward;
    int64_t backward;
  };

  void link(int from, int to, int64_t forward, int64_t backward) {
    if ((forward | backward) == 0) return;
    flow_.announceEdge(from, to);
    links_.push_back({from, to, forward, backward});
  }

  std::vector<Link> links_;
  detail::GraphFlow flow_;
};

}  // namespace histocut
