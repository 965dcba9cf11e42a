#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include "histocut/core/progress.hpp"

namespace histocut {

/// One direction of an edge in a residual graph.
template <typename Capacity>
struct ResidualArc {
  int32_t head;
  Capacity& forward;
  Capacity& backward;
};

/// Goldberg and Tarjan's push-relabel method, on a residual graph whose terminal links are one signed excess
/// a node. Flow moves from excesses to deficits until no path joins the two; none is returned to the source.
///
/// All work starts from the excesses and stops at the first deficits that it meets, the global relabels
/// included. A graph that is nearly all deficits, as a move's is, costs only its contested parts.
///
/// Invariant: a node's height is at most its residual distance to a deficit, so deficits stand at 0.
///
/// A Network is a cheap view with `excess(node)`, `degree(node)`, `arc(node, i)` and `cursor(node)`, which
/// remembers where the scan of a node's arcs stopped.
class PushRelabel {
 public:
  /// Forgets the heights. Needed before solving a new graph, or one whose capacities or deficits have grown.
  void reset(int nodeCount) { height_.assign(nodeCount, 0); }

  /// `sources` are the nodes with positive excess, each once. Returns the nodes that the remaining excess
  /// reaches, which are the smallest source side; the span lasts until the next call.
  template <typename Network>
  std::span<const int32_t> solve(Network network, std::span<const int32_t> sources, Progress progress = {}) {
    reached_.resize(std::max(reached_.size(), height_.size() + 1));
    queue_.resize(reached_.size());
    active_.assign(sources.begin(), sources.end());
    stranded_.clear();
    for (int round = 0; !active_.empty(); ++round) {
      progress.report(round / (round + 8.0));
      int64_t budget = relabelGlobally(network);
      while (!active_.empty() && budget > 0) {
        waiting_.clear();
        for (const int32_t node : active_) budget -= discharge(network, node);
        active_.swap(waiting_);
      }
    }
    return reachFromStranded(network);
  }

 private:
  static constexpr int32_t cutOff = std::numeric_limits<int32_t>::max() - 2;  ///< Can reach no deficit.
  static constexpr int32_t pending = cutOff + 1;  ///< Reached by a search, and without a height yet.

  /// Pushes a node's excess downhill, raising the node when it must. Returns the arcs scanned to raise it.
  template <typename Network>
  int discharge(Network& network, int32_t node) {
    int32_t* const heights = height_.data();
    const int degree = network.degree(node);
    auto excess = network.excess(node);
    int32_t height = heights[node];
    for (int i = network.cursor(node); i < degree; ++i) {
      const auto arc = network.arc(node, i);
      if ((arc.forward <= 0) | (heights[arc.head] >= height)) continue;
      const auto flow = std::min<decltype(excess)>(excess, arc.forward);
      arc.forward -= flow;
      arc.backward += flow;
      auto& received = network.excess(arc.head);
      if ((received <= 0) & (received + flow > 0)) waiting_.push_back(arc.head);
      received += flow;
      excess -= flow;
      if (excess == 0) {
        network.excess(node) = 0;
        network.setCursor(node, i);
        return 0;
      }
    }
    height = cutOff - 1;
    for (int i = 0; i < degree; ++i) {
      const auto arc = network.arc(node, i);
      height = std::min(height, arc.forward > 0 ? heights[arc.head] : cutOff);
    }
    heights[node] = ++height;
    network.excess(node) = excess;
    network.setCursor(node, 0);
    (height == cutOff ? stranded_ : waiting_).push_back(node);
    return degree + 1;
  }

  /// Gives exact heights to the nodes between the active ones and the deficits, and reorders the active ones
  /// highest first. Returns how much scanning may pass before the next one pays.
  template <typename Network>
  int64_t relabelGlobally(Network& network) {
    int32_t* const heights = height_.data();
    int32_t* const reached = reached_.data();
    int32_t* const queue = queue_.data();
    size_t reachedCount = 0;
    size_t queued = 0;
    int64_t arcs = 0;
    for (const int32_t node : active_) {
      heights[node] = pending;
      reached[reachedCount++] = node;
    }
    for (size_t next = 0; next < reachedCount; ++next) {
      const int32_t node = reached[next];
      const int degree = network.degree(node);
      bool besideDeficit = false;
      for (int i = 0; i < degree; ++i) {
        const auto arc = network.arc(node, i);
        const bool open = arc.forward > 0;
        const bool deficit = network.excess(arc.head) < 0;
        const bool fresh = open & !deficit & (heights[arc.head] < cutOff);
        besideDeficit |= open & deficit;
        heights[arc.head] = fresh ? pending : heights[arc.head];
        reached[reachedCount] = arc.head;
        reachedCount += fresh;
      }
      network.setCursor(node, 0);
      queue[queued] = node;
      queued += besideDeficit;
      arcs += degree;
    }
    for (size_t i = 0; i < queued; ++i) heights[queue[i]] = 1;
    for (size_t next = 0; next < queued && queued < reachedCount; ++next) {
      const int32_t node = queue[next];
      const int32_t above = heights[node] + 1;
      const int degree = network.degree(node);
      for (int i = 0; i < degree; ++i) {
        const auto arc = network.arc(node, i);
        const bool fresh = (heights[arc.head] == pending) & (arc.backward > 0);
        heights[arc.head] = fresh ? above : heights[arc.head];
        queue[queued] = arc.head;
        queued += fresh;
      }
    }
    for (size_t i = 0; i < reachedCount; ++i) {
      if (heights[reached[i]] != pending) continue;
      heights[reached[i]] = cutOff;
      if (network.excess(reached[i]) > 0) stranded_.push_back(reached[i]);
    }
    active_.clear();
    while (queued-- > 0) {
      if (network.excess(queue[queued]) > 0) active_.push_back(queue[queued]);
    }
    return arcs + 1;
  }

  template <typename Network>
  std::span<const int32_t> reachFromStranded(Network& network) {
    size_t count = 0;
    for (const int32_t node : stranded_) {
      height_[node] = pending;
      reached_[count++] = node;
    }
    for (size_t next = 0; next < count; ++next) {
      const int32_t node = reached_[next];
      for (int i = 0; i < network.degree(node); ++i) {
        const auto arc = network.arc(node, i);
        if (arc.forward <= 0 || height_[arc.head] == pending) continue;
        height_[arc.head] = pending;
        reached_[count++] = arc.head;
      }
    }
    for (size_t i = 0; i < count; ++i) height_[reached_[i]] = cutOff;
    return {reached_.data(), count};
  }

  std::vector<int32_t> height_;
  std::vector<int32_t> active_;
  std::vector<int32_t> waiting_;   ///< Active in the next pass.
  std::vector<int32_t> stranded_;  ///< Cut off, with excess.
  std::vector<int32_t> reached_;
  std::vector<int32_t> queue_;
};

}  // namespace histocut
