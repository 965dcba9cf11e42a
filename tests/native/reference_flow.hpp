#pragma once

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <utility>
#include <vector>

/// Shortest augmenting paths on an edge list: slow, and shares nothing with the library.
class ReferenceFlow {
 public:
  explicit ReferenceFlow(int nodes) : source_(nodes), sink_(nodes + 1), arcsOf_(nodes + 2) {}

  void addEdge(int a, int b, int64_t forward, int64_t backward) {
    for (const auto& [from, arc] : {std::pair(a, Arc{b, forward}), std::pair(b, Arc{a, backward})}) {
      arcsOf_[from].push_back(static_cast<int>(arcs_.size()));
      arcs_.push_back(arc);
    }
  }

  void addTerminal(int node, int64_t weight) {
    addEdge(weight > 0 ? source_ : node, weight > 0 ? node : sink_, std::abs(weight), 0);
  }

  /// For each node the arc by which the source reaches it once the flow is maximal, or -1.
  std::vector<int> solve() {
    for (;;) {
      std::vector<int> arrival(arcsOf_.size(), -1);
      std::vector<int> queue{source_};
      for (size_t i = 0; i < queue.size() && arrival[sink_] < 0; ++i) {
        for (const int arc : arcsOf_[queue[i]]) {
          const int to = arcs_[arc].to;
          if (arcs_[arc].room == 0 || arrival[to] >= 0 || to == source_) continue;
          arrival[to] = arc;
          queue.push_back(to);
        }
      }
      if (arrival[sink_] < 0) return arrival;
      int64_t amount = arcs_[arrival[sink_]].room;
      for (int at = sink_; at != source_; at = arcs_[arrival[at] ^ 1].to)
        amount = std::min(amount, arcs_[arrival[at]].room);
      for (int at = sink_; at != source_; at = arcs_[arrival[at] ^ 1].to) {
        arcs_[arrival[at]].room -= amount;
        arcs_[arrival[at] ^ 1].room += amount;
      }
    }
  }

 private:
  struct Arc {
    int to;
    int64_t room;
  };
  int source_;
  int sink_;
  std::vector<Arc> arcs_;
  std::vector<std::vector<int>> arcsOf_;
};
