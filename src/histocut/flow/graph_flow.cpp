#include "histocut/flow/graph_flow.hpp"

#include <algorithm>
#include <numeric>

namespace histocut {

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
  return solver_.solve(Network{excess_.data(), firstArc_.data(), arcs_.get()},
                       static_cast<int>(excess_.size()), progress);
}

}  // namespace histocut
