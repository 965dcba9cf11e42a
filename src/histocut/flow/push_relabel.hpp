#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <vector>

#include "histocut/core/progress.hpp"
#include "histocut/flow/node_set.hpp"

namespace histocut::detail {

/// Maximum flow by push-relabel (Goldberg and Tarjan 1988), on the networks that IncrementalBfs takes. Flows
/// merge on their way, so a long path is not walked once for each of them.
///
/// A node's height is a lower bound on its distance to a deficit. Excess moves one step downhill at a time,
/// and a node that cannot pass it on is raised. Now and then a breadth-first search makes all heights exact,
/// and cuts off the nodes that reach no deficit. The flow is maximal when only those have excess.
///
/// If the deficits sum to less than the excesses, the two swap roles, so that less is moved in vain.
template <typename Network>
class PushRelabel {
 public:
  PushRelabel(Network network, int nodeCount)
      : network_(network), nodeCount_(nodeCount), heights_(nodeCount) {
    double balance = 0;
    for (int node = 0; node < nodeCount; ++node) balance += network.excess(node);
    side_ = balance > 0 ? -1 : 1;
    reached_.reserve(nodeCount);
  }

  void solve(Progress progress) {
    for (int round = 0; relabel(); ++round) {
      progress.report(round / (round + 8.0));
      // One wave from the top down carries every excess as far as the heights lead.
      work_ = 0;
      for (size_t i = reached_.size(); i-- > 0;) {
        if (active_.take(reached_[i])) discharge(reached_[i]);
      }
      // Sweeps in the order of memory follow, until they have cost about as much as the search.
      const int64_t budget = 16 * (std::ssize(reached_) + nodeCount_ / 8);
      bool rising = false;
      for (int64_t before = 0; work_ > before && work_ <= budget; rising = !rising) {
        before = work_;
        active_.sweep(rising, [&](int32_t node) { discharge(node); });
      }
    }
  }

 private:
  static constexpr int32_t cutOff = std::numeric_limits<int32_t>::max() - 1;

  /// A raise shows that heights are out of date, so it counts for as much work as this many arcs.
  static constexpr int raiseWork = 64;

  /// Makes the heights exact, lists the nodes that reach a deficit from the lowest up, and activates those
  /// with excess. Returns whether there are any.
  bool relabel() {
    const Network network = network_;
    int32_t* const heights = heights_.data();
    const int side = side_;
    reached_.clear();
    for (int node = 0; node < nodeCount_; ++node) {
      heights[node] = side * network.excess(node) < 0 ? 0 : cutOff;
      if (heights[node] == 0) reached_.push_back(node);
    }
    for (size_t next = 0; next < reached_.size(); ++next) {
      const int32_t node = reached_[next];
      const int32_t above = heights[node] + 1;
      for (int i = network.begin(node), end = network.end(node); i < end; ++i) {
        const auto arc = network.arc(node, i);
        if (heights[arc.head] != cutOff || (side > 0 ? arc.backward : arc.forward) == 0) continue;
        heights[arc.head] = above;
        reached_.push_back(arc.head);
      }
    }
    active_.reset(nodeCount_);
    bool any = false;
    for (int node = 0; node < nodeCount_; ++node) {
      if (side * network.excess(node) <= 0 || heights[node] == cutOff) continue;
      active_.add(node);
      any = true;
    }
    return any;
  }

  /// Pushes a node's excess downhill. If some is left, the node is raised, and waits for another turn.
  void discharge(int32_t node) {
    const Network network = network_;
    int32_t* const heights = heights_.data();
    const int side = side_;
    const int32_t height = heights[node];
    auto excess = side * network.excess(node);
    int32_t lowest = cutOff - 1;
    work_ += network.end(node) - network.begin(node);
    for (int i = network.begin(node), end = network.end(node); i < end && excess > 0; ++i) {
      const auto arc = network.arc(node, i);
      const auto room = side > 0 ? arc.forward : arc.backward;
      const int32_t there = room > 0 ? heights[arc.head] : cutOff;
      if (there >= height) {
        lowest = std::min(lowest, there);
        continue;
      }
      const auto flow = std::min(excess, room);
      arc.forward -= side * flow;
      arc.backward += side * flow;
      network.excess(arc.head) += side * flow;
      active_.add(arc.head, side * network.excess(arc.head) > 0);
      excess -= flow;
    }
    network.excess(node) = side * excess;
    if (excess == 0) return;
    work_ += raiseWork;
    heights[node] = lowest + 1;
    active_.add(node, lowest + 1 != cutOff);
  }

  Network network_;
  int nodeCount_;
  int side_;  ///< −1 if deficits move.
  int64_t work_ = 0;
  std::vector<int32_t> heights_;
  std::vector<int32_t> reached_;
  NodeSet active_;
};

}  // namespace histocut::detail
