#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "histocut/core/order.hpp"
#include "histocut/core/progress.hpp"

namespace histocut::detail {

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
  ///
  /// Each path is walked on its own, and each saturated arc can uproot much of a forest, so long paths are
  /// slow. Once they have cost `patience` steps, it gives up and leaves the flow that it has found.
  template <typename Network>
  std::optional<std::span<const int32_t>> solve(Network network, int nodeCount, int64_t patience,
                                                Progress progress = {}) {
    source_.work = sink_.work = 0;
    patience_ = mostPatience_ = patience + leastPatience;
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
      if (patience_ < 0) return std::nullopt;
    }
    listForest<1>(scanning_);
    return scanning_;
  }

 private:
  // `Side` is 1 for the source forest and −1 for the sink forest.

  static constexpr int32_t none = -1;
  static constexpr int32_t orphaned = -2;

  /// Orphans are placed one by one for this many generations, which is fastest unless the tree is deep.
  static constexpr size_t maxOrphanWaves = 64;

  /// A path of up to this many arcs costs no patience. Every path earns as much back.
  static constexpr int longestShortPath = 32;
  static constexpr int leastPatience = 4096;

  struct Link {
    int32_t parent;  ///< `none` for a root or a free node.
    int32_t arc;     ///< To the parent. An orphan looks for a new one from here on.
  };

  /// A way into a forest for `node`, by its arc `arc` to a node at `level`.
  struct Opening {
    int32_t level;
    int32_t node;
    int32_t arc;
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

  /// Adds a level to a forest.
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
          } else {
            augment(network, Side > 0 ? node : arc.head, Side > 0 ? i : arc.reverse);
            if (patience_ < 0) return;
          }
        }
      }
    }
  }

  /// Fills a deficit through an arc from the source forest to the sink forest.
  template <typename Network>
  void augment(Network& network, int32_t tail, int number) {
    const auto bridge = network.arc(tail, number);
    const int length = level_[tail] - level_[bridge.head];
    const int64_t workBefore = source_.work + sink_.work;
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
    settle<-1>(network, bridge.head);
    settle<1>(network, tail);
    const int64_t cost = length > longestShortPath ? length + source_.work + sink_.work - workBefore : 0;
    patience_ = std::min(patience_ + longestShortPath, mostPatience_) - cost;
  }

  /// Passes a node's debt to its root, and mends the forest.
  template <int Side, typename Network>
  void settle(Network& network, int32_t node) {
    drain<Side>(network, node);
    while (!orphans_.empty()) {
      size_t next = 0;
      for (size_t waveEnd = 1, waves = 0; next < orphans_.size() && waves < maxOrphanWaves;
           ++waves, waveEnd = orphans_.size()) {
        while (next < waveEnd) adopt<Side>(network, orphans_[next++]);
      }
      if (next < orphans_.size()) regrow<Side>(network, next);
      forest<Side>().work += std::ssize(orphans_);
      orphans_.clear();
      for (const int32_t debtor : debtors_) {
        if (links_[debtor].parent >= 0) drain<Side>(network, debtor);
      }
      debtors_.clear();
    }
  }

  [[gnu::always_inline]] void orphan(int32_t node) {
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

  template <typename Network>
  [[gnu::always_inline]] void attach(Network& network, int32_t node, int number) {
    links_[node] = {network.arc(node, number).head, number};
    if (network.excess(node) != 0) debtors_.push_back(node);
  }

  /// Finds an orphan a parent that keeps its level, if there is one.
  template <int Side, typename Network>
  [[gnu::always_inline]] bool reattach(Network& network, int32_t node) {
    const int end = network.end(node);
    const int32_t above = level_[node] - Side;
    for (int i = links_[node].arc == none ? end : links_[node].arc; i < end; ++i) {
      const auto arc = network.arc(node, i);
      if (level_[arc.head] != above || inward<Side>(arc) <= 0) continue;
      attach(network, node, i);
      return true;
    }
    return false;
  }

  /// The lowest node that could be a parent. With `Disown`, the node's children become orphans on the way.
  template <int Side, bool Disown, typename Network>
  [[gnu::always_inline]] Opening lowestOpening(Network& network, int32_t node) {
    Opening best{forest<Side>().depth, node, none};
    for (int i = network.begin(node), end = best.level == 1 ? i : network.end(node); i < end; ++i) {
      const auto arc = network.arc(node, i);
      const int32_t there = Side * level_[arc.head];
      const bool lower = (there > 0) & (there < best.level) & (inward<Side>(arc) > 0);
      best.level = lower ? there : best.level;
      best.arc = lower ? i : best.arc;
      if (Disown && links_[arc.head].parent == node) orphan(arc.head);
    }
    return best;
  }

  template <int Side, typename Network>
  [[gnu::always_inline]] void join(Network& network, const Opening& opening) {
    level_[opening.node] = Side * (opening.level + 1);
    if (opening.level + 1 == forest<Side>().depth) forest<Side>().frontier.push_back(opening.node);
    attach(network, opening.node, opening.arc);
  }

  /// Frees a node. A deficit that it was passing on becomes a root of the sink forest.
  template <typename Network>
  void release(Network& network, int32_t node) {
    links_[node] = {none, none};
    level_[node] = network.excess(node) < 0 ? -sink_.depth : 0;
    if (level_[node] != 0) sink_.frontier.push_back(node);
  }

  template <int Side, typename Network>
  void adopt(Network& network, int32_t node) {
    if (reattach<Side>(network, node)) return;
    const Opening opening = lowestOpening<Side, true>(network, node);
    opening.arc == none ? release(network, node) : join<Side>(network, opening);
  }

  /// Places the orphans from `next` on in linear time. One by one, a deep tree that has lost its root would
  /// climb a step at a time. So all that must change level are taken out, and found again breadth first.
  template <int Side, typename Network>
  void regrow(Network& network, size_t next) {
    detached_.clear();
    for (; next < orphans_.size(); ++next) {
      const int32_t node = orphans_[next];
      if (reattach<Side>(network, node)) continue;
      level_[node] = 0;
      detached_.push_back(node);
      for (int i = network.begin(node); i < network.end(node); ++i) {
        if (const int32_t head = network.arc(node, i).head; links_[head].parent == node) orphan(head);
      }
    }
    keys_.clear();
    for (const int32_t node : detached_) {
      const Opening opening = lowestOpening<Side, false>(network, node);
      links_[node].arc = opening.arc;
      if (opening.arc != none) keys_.push_back(sortKey(opening.level, node));
    }
    sortRising(keys_);
    openings_.clear();
    for (const uint64_t key : keys_)
      openings_.push_back({static_cast<int32_t>(key >> 32), indexOfKey(key), links_[indexOfKey(key)].arc});
    // Those found on the way are appended in rising order too, so the lowest is at the head of either run.
    const size_t sorted = openings_.size();
    for (size_t old = 0, found = sorted; old < sorted || found < openings_.size();) {
      const bool takeOld =
          found == openings_.size() || (old < sorted && openings_[old].level <= openings_[found].level);
      const Opening opening = openings_[takeOld ? old++ : found++];
      if (level_[opening.node] != 0) continue;
      join<Side>(network, opening);
      if (opening.level + 1 == forest<Side>().depth) continue;
      for (int i = network.begin(opening.node); i < network.end(opening.node); ++i) {
        const auto arc = network.arc(opening.node, i);
        if (level_[arc.head] == 0 && outward<Side>(arc) > 0)
          openings_.push_back({opening.level + 1, arc.head, arc.reverse});
      }
    }
    for (const int32_t node : detached_) {
      if (level_[node] == 0) release(network, node);
    }
  }

  std::vector<int32_t> level_;  ///< Positive in the source forest, negative in the sink forest, 0 if free.
  std::vector<Link> links_;
  Forest source_;
  Forest sink_;
  int64_t patience_ = 0;  ///< A long path spends one for each of its arcs and orphans.
  int64_t mostPatience_ = 0;
  int64_t unlistedRoots_ = 0;  ///< The deficits, until the sink forest first grows.
  std::vector<int32_t> scanning_;
  std::vector<int32_t> orphans_;
  std::vector<int32_t> detached_;
  std::vector<uint64_t> keys_;
  std::vector<Opening> openings_;
  std::vector<int32_t> debtors_;  ///< Adopted, with a debt still to pass on.
};

}  // namespace histocut::detail
