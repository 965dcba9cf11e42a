#include "histocut/flow/min_cut.hpp"

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <deque>
#include <limits>

#include "histocut/core/error.hpp"
#include "histocut/flow/push_relabel.hpp"
#include "tiny_energy.hpp"

using namespace tiny;
using Catch::Matchers::ContainsSubstring;

namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

struct Graph {
  std::vector<double> source{};
  std::vector<double> sink{};
  std::vector<uint32_t> edges{};
  std::vector<double> capacity{};
  std::vector<double> reverse{};

  Cut solve() const { return minCut({source, sink, edges, capacity, reverse}); }

  void addEdge(int from, int to, double forward, double backward) {
    edges.push_back(from);
    edges.push_back(to);
    capacity.push_back(forward);
    reverse.push_back(backward);
  }

  template <typename Sides>
  double value(const Sides& side) const {
    double sum = 0;
    for (size_t node = 0; node < source.size(); ++node) sum += side[node] ? sink[node] : source[node];
    for (size_t i = 0; i < capacity.size(); ++i) {
      if (side[edges[2 * i]] != side[edges[2 * i + 1]]) sum += side[edges[2 * i]] ? capacity[i] : reverse[i];
    }
    return sum;
  }
};

template <typename Draw>
Graph randomGraph(Dice& dice, int nodes, int edges, int terminalsIn, Draw draw) {
  Graph graph;
  for (int node = 0; node < nodes; ++node) {
    graph.source.push_back(dice.below(terminalsIn) == 0 ? draw() : 0);
    graph.sink.push_back(dice.below(terminalsIn) == 0 ? draw() : 0);
  }
  for (int i = 0; i < edges; ++i) {
    // Mostly near neighbours, for long paths, and a few hubs.
    const int from = dice.below(nodes);
    const int to = dice.below(8) == 0 ? dice.below(3) % nodes : (from + dice.below(9)) % nodes;
    const double forward = draw();
    graph.addEdge(from, to, forward, draw());
  }
  return graph;
}

/// The least value, and the nodes that all cuts of that value have on the source side.
Cut bruteForce(const Graph& graph) {
  Cut best{infinity, std::vector<uint8_t>(graph.source.size(), 1)};
  forEachCombination(static_cast<int>(graph.source.size()), 2, [&](const std::vector<int>& side) {
    const double value = graph.value(side);
    if (value < best.flow) best = {value, {side.begin(), side.end()}};
    for (size_t node = 0; value == best.flow && node < side.size(); ++node) best.side[node] &= side[node];
  });
  return best;
}

/// Edmonds and Karp's method.
Cut shortestPaths(const Graph& graph) {
  const int count = static_cast<int>(graph.source.size());
  std::vector<std::map<int, double>> residual(count + 2);
  for (int node = 0; node < count; ++node) {
    residual[count][node] = graph.source[node];
    residual[node][count + 1] = graph.sink[node];
  }
  for (size_t i = 0; i < graph.capacity.size(); ++i) {
    residual[graph.edges[2 * i]][static_cast<int>(graph.edges[2 * i + 1])] += graph.capacity[i];
    residual[graph.edges[2 * i + 1]][static_cast<int>(graph.edges[2 * i])] += graph.reverse[i];
  }
  for (Cut cut;;) {
    std::vector<int> parent(count + 2, -1);
    parent[count] = count;
    for (std::deque<int> queue{count}; !queue.empty() && parent.back() < 0; queue.pop_front()) {
      for (const auto& [head, room] : residual[queue.front()]) {
        if (room == 0 || parent[head] >= 0) continue;
        parent[head] = queue.front();
        queue.push_back(head);
      }
    }
    if (parent.back() < 0) {
      for (int node = 0; node < count; ++node) cut.side.push_back(parent[node] >= 0);
      return cut;
    }
    double flow = infinity;
    for (int node = count + 1; node != count; node = parent[node])
      flow = std::min(flow, residual[parent[node]][node]);
    for (int node = count + 1; node != count; node = parent[node]) {
      residual[parent[node]][node] -= flow;
      residual[node][parent[node]] += flow;
    }
    cut.flow += flow;
  }
}

}  // namespace

TEST_CASE("minCut gives the brute-force minimum with the smallest source side") {
  for (unsigned seed = 0; seed < 600; ++seed) {
    CAPTURE(seed);
    Dice dice(seed);
    const int nodes = 1 + dice.below(8);
    const Graph graph = randomGraph(dice, nodes, dice.below(3 * nodes), 2, [&] {
      const double base = seed % 3 == 1 ? 2147483640.0 * dice.below(2) : 0;
      return seed % 3 == 2 && dice.below(6) == 0 ? infinity : base + dice.below(8);
    });
    const Cut expected = bruteForce(graph);
    if (expected.flow == infinity) {
      REQUIRE_THROWS_WITH(graph.solve(), ContainsSubstring("every cut is infinite"));
    } else {
      REQUIRE(graph.solve().flow == expected.flow);
      REQUIRE(graph.solve().side == expected.side);
    }
  }
}

TEST_CASE("minCut resolves tiny capacities beside huge ones") {
  for (unsigned seed = 0; seed < 300; ++seed) {
    CAPTURE(seed);
    Dice dice(seed);
    const Graph graph = randomGraph(dice, 7, 10, 2, [&] {
      return dice.below(100) * std::array{1e-310, 1e-30, 1e-30, 1e-30, 0.1, 1e30}[dice.below(6)];
    });
    const Cut cut = graph.solve();
    REQUIRE(graph.value(cut.side) <= bruteForce(graph).flow * (1 + 1e-13));
    REQUIRE(std::abs(cut.flow - graph.value(cut.side)) <= 1e-13 * cut.flow);
  }
}

TEST_CASE("minCut agrees with augmenting paths on larger graphs") {
  for (unsigned seed = 0; seed < 40; ++seed) {
    CAPTURE(seed);
    Dice dice(seed);
    const int nodes = 20 + dice.below(300);
    Graph graph = randomGraph(dice, nodes, nodes * (1 + dice.below(4)), 1 + dice.below(20),
                              [&] { return dice.below(12); });
    for (double& capacity : seed % 2 == 0 ? graph.source : graph.sink) capacity *= 1 + seed % 5 * 10;
    const Cut expected = shortestPaths(graph);
    REQUIRE(graph.solve().flow == expected.flow);
    REQUIRE(graph.solve().side == expected.side);
  }
}

TEST_CASE("minCut finds the weakest link of a long chain") {
  constexpr int nodes = 200'000;
  for (const int weakest : {3, nodes / 2, nodes - 5}) {
    Graph graph{std::vector<double>(nodes, 0), std::vector<double>(nodes, 0)};
    graph.source.front() = graph.sink.back() = 9;
    for (int node = 0; node + 1 < nodes; ++node) graph.addEdge(node, node + 1, node == weakest ? 4 : 10, 10);
    const Cut cut = graph.solve();
    CHECK(cut.flow == 4);
    CHECK(std::ranges::count(cut.side, 1) == weakest + 1);
  }
}

TEST_CASE("minCut agrees with dynamic programming on stiff ladders, whose trees grow deep") {
  constexpr int rungs = 3000;
  for (unsigned seed = 0; seed < 10; ++seed) {
    Dice dice(seed);
    Graph graph;
    std::array<double, 4> best{};
    for (int rung = 0; rung < rungs; ++rung) {
      const std::array<int, 3> links{2000 + dice.below(900), 2000 + dice.below(900), dice.below(60)};
      for (int rail = 0; rail < 2; ++rail) {
        graph.source.push_back(dice.below(300));
        graph.sink.push_back(dice.below(300));
        if (rung > 0) graph.addEdge(2 * rung + rail - 2, 2 * rung + rail, links[rail], links[rail]);
      }
      graph.addEdge(2 * rung, 2 * rung + 1, links[2], links[2]);
      const std::array<double, 4> before = best;
      for (int sides = 0; sides < 4; ++sides) {
        best[sides] = infinity;
        for (int last = 0; last < 4; ++last) {
          const int turns = sides ^ last;
          best[sides] =
              std::min(best[sides], before[last] + (turns & 1) * links[0] + (turns >> 1) * links[1]);
        }
        best[sides] += sides == 1 || sides == 2 ? links[2] : 0;
        for (int rail = 0; rail < 2; ++rail)
          best[sides] += ((sides >> rail & 1) != 0 ? graph.sink : graph.source)[2 * rung + rail];
      }
    }
    REQUIRE(graph.solve().flow == std::ranges::min(best));
  }
}

TEST_CASE("push-relabel alone leaves a maximum flow") {
  struct Arc {
    int32_t head;
    int32_t reverse;
    int64_t room;
  };
  struct Network {
    int64_t* excesses;
    std::vector<Arc>* arcs;

    int64_t& excess(int node) const { return excesses[node]; }
    static int begin(int /*node*/) { return 0; }
    int end(int node) const { return static_cast<int>(arcs[node].size()); }
    ResidualArc<int64_t> arc(int node, int i) const {
      Arc& out = arcs[node][i];
      return {out.head, out.reverse, out.room, arcs[out.head][out.reverse].room};
    }
  };
  for (unsigned seed = 0; seed < 40; ++seed) {
    CAPTURE(seed);
    Dice dice(seed);
    const int nodes = 2 + dice.below(200);
    const Graph graph =
        randomGraph(dice, nodes, 3 * nodes, 1 + dice.below(9), [&] { return dice.below(12); });
    std::vector<int64_t> excess(nodes);
    for (int node = 0; node < nodes; ++node)
      excess[node] = std::llround(graph.source[node] - graph.sink[node]);
    std::vector<std::vector<Arc>> arcs(nodes);
    const Network network{excess.data(), arcs.data()};
    for (size_t i = 0; i < graph.capacity.size(); ++i) {
      const auto from = static_cast<int32_t>(graph.edges[2 * i]);
      const auto to = static_cast<int32_t>(graph.edges[2 * i + 1]);
      if (from == to) continue;
      arcs[from].push_back({to, network.end(to), std::llround(graph.capacity[i])});
      arcs[to].push_back({from, network.end(from) - 1, std::llround(graph.reverse[i])});
    }
    PushRelabel(network, nodes).solve({});
    double flow = 0;
    for (int node = 0; node < nodes; ++node) flow += graph.source[node] - std::max<int64_t>(excess[node], 0);
    REQUIRE(flow == shortestPaths(graph).flow);
  }
}

TEST_CASE("minCut fills the sinks of a long chain from one end, however its nodes are numbered") {
  // Path by path, this would take minutes.
  constexpr int nodes = 200'003;
  for (const int64_t stride : {1, 7919}) {
    const auto nodeAt = [&](int place) { return static_cast<int>(place * stride % nodes); };
    Graph graph{std::vector<double>(nodes, 0), std::vector<double>(nodes, 1)};
    graph.source[0] = infinity;
    for (int i = 0; i + 1 < nodes; ++i) graph.addEdge(nodeAt(i), nodeAt(i + 1), i == 150'000 ? 5 : 1e6, 1e6);
    for (int turn = 0; turn < 2; ++turn) {
      const Cut cut = graph.solve();
      CHECK(cut.flow == 150'006);
      CHECK(std::ranges::count(cut.side, turn == 0 ? 1 : 0) == 150'001);
      std::swap(graph.source, graph.sink);
      std::swap(graph.capacity, graph.reverse);
    }
  }
}
