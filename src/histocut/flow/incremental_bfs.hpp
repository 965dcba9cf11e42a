#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "histocut/core/progress.hpp"

namespace histocut {

/// One direction of an edge in a residual graph.
template <typename Capacity>
struct ResidualArc {
  int32_t head;
  int32_t reverse;  ///< The number of the arc from the head back.
  Capacity& forward;
  Capacity& backward;
};

/// Maximum flow by incremental breadth-first search (Goldberg, Hed, Kaplan, Tarjan and Werneck 2011), on a
/// residual graph whose terminal links are one signed excess a node. Any flow is a valid start.
///
/// One forest grows from the excesses and one from the deficits, a level at a time. Where they touch, a
/// deficit crosses over and travels towards the excess as far as it can, as in the authors' pseudoflow
/// version (2015). Excesses never move, which bounds the source forest's depth and so ends the search.
///
/// Invariants, for each forest: a node is one level deeper than its parent, and the arc between them is not
/// saturated; only roots have excess; a node above the deepest level has no open arc that leaves the forest.
///
/// A Network is a cheap view with `excess(node)`, the arc numbers `begin(node)` to `end(node)`, and
/// `arc(node, number)`.
class IncrementalBfs {
 public:
  /// Returns the source forest once it can grow no more, in rising order: the smallest source side. The span
  /// lasts until the next call.
  template <typename Network>
  std::span<const int32_t> solve(Network network, int nodeCount, Progress progress = {}) {
    patience_ = nodeCount / 2 + 64;
    source_.work = sink_.work = 0;
    plant(network, nodeCount);
    for (int64_t nextReport = 0; !source_.frontier.empty();) {
      const int64_t work = source_.work + sink_.work;
      if (work >= nextReport) {
        progress.report(work / (work + 4.0 * nodeCount));
        nextReport = work + nodeCount / 4;
      }
      // The forest that has cost less grows. A move's graph is nearly all deficits, and is usually solved
      // before they have even been listed.
      const int64_t sinkFront = std::ssize(sink_.frontier) + unlistedRoots_;
      if (sinkFront == 0 || source_.work + std::ssize(source_.frontier) <= sink_.work + sinkFront) {
        grow<1>(network);
      } else {
        if (unlistedRoots_ > 0) listForest<-1>(sink_.frontier);
        unlistedRoots_ = 0;
        grow<-1>(network);
      }
      if (!orphans_.empty()) {
        patience_ += patience_ / 4;
        plant(network, nodeCount);
      }
    }
    listForest<1>(scanning_);
    return scanning_;
  }

 private:
  // `Side` is 1 for the source forest and −1 for the sink forest.

  static constexpr int32_t none = -1;
  static constexpr int32_t orphaned = -2;

  struct Link {
    int32_t parent;  ///< `none` for a root or a free node.
    int32_t arc;     ///< To the parent. An orphan looks for a new one from here on.
  };

  struct Forest {
    int32_t depth = 1;
    int64_t work = 0;               ///< Nodes scanned and orphans placed.
    std::vector<int32_t> frontier;  ///< Holds the nodes of the deepest level, and some that have left it.
  };

  template <int Side>
  Forest& forest() {
    return Side > 0 ? source_ : sink_;
  }

  /// The residual that lets a forest grow from an arc's tail to its head.
  template <int Side, typename Arc>
  static auto& outward(const Arc& arc) {
    return Side > 0 ? arc.forward : arc.backward;
  }

  template <int Side, typename Arc>
  static auto& inward(const Arc& arc) {
    return outward<-Side>(arc);
  }

  /// Makes a root of every excess and deficit.
  template <typename Network>
  void plant(Network network, int nodeCount) {
    level_.resize(nodeCount);
    links_.resize(nodeCount);
    int32_t* const __restrict level = level_.data();
    Link* const __restrict links = links_.data();
    int32_t deficits = 0;
    for (int node = 0; node < nodeCount; ++node) {
      const auto excess = network.excess(node);
      level[node] = (excess > 0) - (excess < 0);
      links[node] = {none, none};
      deficits += excess < 0;
    }
    unlistedRoots_ = deficits;
    source_.depth = sink_.depth = 1;
    orphans_.clear();
    debtors_.clear();
    sink_.frontier.clear();
    listForest<1>(source_.frontier);
  }

  template <int Side>
  void listForest(std::vector<int32_t>& nodes) const {
    constexpr int block = 32;
    nodes.clear();
    for (int start = 0; start < std::ssize(level_); start += block) {
      const int32_t* const levels = level_.data() + start;
      const int count = std::min<int>(block, std::ssize(level_) - start);
      int found = 0;
      for (int i = 0; i < count; ++i) found += Side * levels[i] > 0;
      if (found == 0) continue;
      std::array<int32_t, block> kept;
      for (int i = 0, next = 0; i < count; next += Side * levels[i++] > 0) kept[next] = start + i;
      nodes.insert(nodes.end(), kept.begin(), kept.begin() + found);
    }
  }

  /// Adds a level to a forest. Leaves orphans behind if it gave up.
  template <int Side, typename Network>
  void grow(Network network) {
    Forest& own = forest<Side>();
    int32_t* const level = level_.data();
    scanning_.swap(own.frontier);
    own.frontier.clear();
    own.work += std::ssize(scanning_);
    const int32_t scanned = Side * own.depth++;
    for (const int32_t node : scanning_) {
      for (int i = network.begin(node), end = network.end(node); i < end && level[node] == scanned; ++i) {
        const auto arc = network.arc(node, i);
        while (((Side * level[arc.head] <= 0) & (outward<Side>(arc) > 0)) && level[node] == scanned) {
          if (level[arc.head] == 0) {
            level[arc.head] = scanned + Side;
            links_[arc.head] = {node, arc.reverse};
            own.frontier.push_back(arc.head);
          } else if (!(Side > 0 ? augment(network, node, i) : augment(network, arc.head, arc.reverse))) {
            return;
          }
        }
      }
    }
  }

  /// Fills a deficit through an arc from the source forest to the sink forest. Returns false if it gave up.
  template <typename Network>
  bool augment(Network& network, int32_t tail, int number) {
    const auto bridge = network.arc(tail, number);
    auto flow = bridge.forward;
    int32_t root = bridge.head;
    for (; links_[root].parent != none; root = links_[root].parent) {
      flow = std::min(flow, network.arc(root, links_[root].arc).forward);
    }
    flow = std::min(flow, -network.excess(root));
    bridge.forward -= flow;
    bridge.backward += flow;
    network.excess(tail) -= flow;
    network.excess(bridge.head) += flow;
    return settle<-1>(network, bridge.head) && settle<1>(network, tail);
  }

  /// Passes a node's debt to its root, and mends the forest. A deep tree that has lost its root would climb
  /// out of the forest a step at a time, in quadratic time; so this gives up when a fresh start is cheaper.
  template <int Side, typename Network>
  bool settle(Network& network, int32_t node) {
    drain<Side>(network, node);
    while (!orphans_.empty()) {
      for (int64_t i = 0; i < std::ssize(orphans_); ++i) {
        if (i > patience_) return false;
        adopt<Side>(network, orphans_[i]);
      }
      forest<Side>().work += std::ssize(orphans_);
      orphans_.clear();
      for (const int32_t debtor : debtors_) {
        if (links_[debtor].parent >= 0) drain<Side>(network, debtor);
      }
      debtors_.clear();
    }
    return true;
  }

  void orphan(int32_t node) {
    links_[node].parent = orphaned;
    orphans_.push_back(node);
  }

  template <int Side, typename Network>
  void drain(Network& network, int32_t node) {
    while (links_[node].parent >= 0) {
      const auto arc = network.arc(node, links_[node].arc);
      const auto flow = std::min(-Side * network.excess(node), inward<Side>(arc));
      if (flow == 0) return;
      inward<Side>(arc) -= flow;
      outward<Side>(arc) += flow;
      network.excess(node) += Side * flow;
      network.excess(arc.head) -= Side * flow;
      if (inward<Side>(arc) == 0) orphan(node);
      node = arc.head;
    }
    if (links_[node].parent == none && Side * network.excess(node) <= 0) orphan(node);
  }

  /// Finds an orphan a parent at its old level, or else at the lowest there is, or else frees it.
  template <int Side, typename Network>
  void adopt(Network& network, int32_t node) {
    Forest& own = forest<Side>();
    const int end = network.end(node);
    const int32_t level = Side * level_[node];
    const auto attach = [&](int number) {
      links_[node] = {network.arc(node, number).head, number};
      if (network.excess(node) != 0) debtors_.push_back(node);
    };
    for (int i = links_[node].arc == none ? end : links_[node].arc; i < end; ++i) {
      const auto arc = network.arc(node, i);
      if (Side * level_[arc.head] == level - 1 && inward<Side>(arc) > 0) return attach(i);
    }

    int32_t lowest = own.depth;
    int best = none;
    for (int i = own.depth == 1 ? end : network.begin(node); i < end; ++i) {
      const auto arc = network.arc(node, i);
      const int32_t there = Side * level_[arc.head];
      const bool lower = (there > 0) & (there < lowest) & (inward<Side>(arc) > 0);
      lowest = lower ? there : lowest;
      best = lower ? i : best;
      if (links_[arc.head].parent == node) orphan(arc.head);
    }
    if (best != none) {
      level_[node] = Side * (lowest + 1);
      if (lowest + 1 == own.depth) own.frontier.push_back(node);
      return attach(best);
    }
    links_[node] = {none, none};
    level_[node] = 0;
    if (network.excess(node) < 0) {
      level_[node] = -sink_.depth;
      sink_.frontier.push_back(node);
    }
  }

  std::vector<int32_t> level_;  ///< Positive in the source forest, negative in the sink forest, 0 if free.
  std::vector<Link> links_;
  Forest source_;
  Forest sink_;
  int64_t unlistedRoots_ = 0;  ///< The deficits, until the sink forest first grows.
  int64_t patience_ = 0;       ///< How many orphans one push may cause before a fresh start.
  std::vector<int32_t> scanning_;
  std::vector<int32_t> orphans_;
  std::vector<int32_t> debtors_;  ///< Adopted, with a debt still to pass on.
};

}  // namespace histocut
