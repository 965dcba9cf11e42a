#include "histocut/flow/graph_flow.hpp"

namespace histocut {

struct GraphFlow::Network {
  int64_t* excesses;
  const int32_t* firstArc;
  int32_t* cursors;
  Arc* arcs;

  int64_t& excess(int node) const { return excesses[node]; }
  int degree(int node) const { return firstArc[node + 1] - firstArc[node]; }
  int cursor(int node) const { return cursors[node]; }
  void setCursor(int node, int i) const { cursors[node] = i; }
  ResidualArc<int64_t> arc(int node, int i) const {
    Arc& out = arcs[firstArc[node] + i];
    return {out.head, out.residual, arcs[out.reverse].residual};
  }
};

void GraphFlow::reset(int nodeCount) {
  excess_.assign(nodeCount, 0);
  edges_.clear();
}

void GraphFlow::sortArcsByTail() {
  firstArc_.assign(excess_.size() + 1, 0);
  for (const Edge& edge : edges_) {
    ++firstArc_[edge.from + 1];
    ++firstArc_[edge.to + 1];
  }
  for (size_t node = 0; node < excess_.size(); ++node) firstArc_[node + 1] += firstArc_[node];
  cursor_ = firstArc_;
  arcs_.resize(std::max(arcs_.size(), 2 * edges_.size()));
  for (const Edge& edge : edges_) {
    const int32_t out = cursor_[edge.from]++;
    const int32_t back = cursor_[edge.to]++;
    arcs_[out] = {edge.to, back, edge.capacity};
    arcs_[back] = {edge.from, out, edge.reverseCapacity};
  }
  std::fill(cursor_.begin(), cursor_.end(), 0);
}

std::span<const int32_t> GraphFlow::solve(Progress progress) {
  const int nodeCount = static_cast<int>(excess_.size());
  sources_.clear();
  for (int node = 0; node < nodeCount; ++node) {
    if (excess_[node] > 0) sources_.push_back(node);
  }
  if (sources_.empty()) return {};
  sortArcsByTail();
  solver_.reset(nodeCount);
  return solver_.solve(Network{excess_.data(), firstArc_.data(), cursor_.data(), arcs_.data()}, sources_,
                       progress);
}

}  // namespace histocut
