#include "histocut/flow/graph_flow.hpp"

#include <algorithm>
#include <numeric>

#include "histocut/flow/push_relabel.hpp"

namespace histocut::detail {

struct GraphFlow::Network {
  int64_t* excesses;
  const int32_t* firstArc;
  Arc* arcs;

  int64_t& excess(int node) const { return excesses[node]; }
  int begin(int node) const { return firstArc[node]; }
  int end(int node) const { return firstArc[node + 1]; }
  ResidualArc<int64_t> arc(int /*node*/, int number) const {
    Arc& out = arcs[number];
    return {out.head, out.reverse, out.residual, arcs[out.reverse].residual};
  }
};

void GraphFlow::placeEdges() {
  std::partial_sum(firstArc_.begin(), firstArc_.end(), firstArc_.begin());
  if (firstArc_.back() <= arcRoom_) return;
  const int32_t room = std::max(firstArc_.back(), arcRoom_ + arcRoom_ / 2);
  arcRoom_ = 0;
  arcs_.reset();
  arcs_ = std::make_unique_for_overwrite<Arc[]>(room);
  arcRoom_ = room;
}

std::span<const int32_t> GraphFlow::solve(Progress progress) {
  const Network network{excess_.data(), firstArc_.data(), arcs_.get()};
  const int nodeCount = static_cast<int>(excess_.size());
  // The more arcs a node has, the longer the search stays the faster of the two.
  const int64_t arcCount = firstArc_.back();
  const int64_t patience = arcCount * arcCount / (nodeCount + 1) / 24;
  // After push-relabel there is no path left, so the second search only lists the source side.
  for (Progress stage = progress.part(0, 0.5);; stage = progress.part(0.95, 1)) {
    if (const auto side = search_.solve(network, nodeCount, patience, stage)) return *side;
    PushRelabel(network, nodeCount).solve(progress.part(0.5, 0.95));
  }
}

}  // namespace histocut::detail
