// Times GridFlow beside Boykov–Kolmogorov, build plus solve, and checks that both find the same flow.
// Usage: bench_grid_flow <data folder> [first case, 0 to 4]
#include <maxflow.h>

#include <cstdio>
#include <exception>

#include "cutout_graphs.hpp"
#include "stopwatch.hpp"

using namespace histocut;
using namespace histocut::detail;
using bench::CutoutGraph;

namespace {

int64_t solveWithBk(const CutoutGraph& graph) {
  constexpr int hard = 1 << 20;
  maxflow::Graph_III peer(graph.nodeCount(), graph.nodeCount() * (graph.hubCount > 0 ? 5 : 4));
  peer.add_node(graph.nodeCount());
  int node = 0;
  for (const int32_t terminal : graph.terminals.data) {
    peer.add_tweights(node++, std::clamp(terminal, 0, hard), std::clamp(-terminal, 0, hard));
  }
  graph.forEachEdge([&](int p, int q, int capacity) { peer.add_edge(p, q, capacity, capacity); });
  return peer.maxflow();
}

/// As in the library, the grid covers the pixels that can be object and a ring around them.
Mask solveWithGridFlow(const CutoutGraph& graph) {
  const Plane<int32_t>& terminals = graph.terminals;
  Rect window;
  GridFlow::Limits limits{.hubLink = graph.hubLink};
  for (int y = 0; y < terminals.height; ++y) {
    int left = 0;
    int right = terminals.width;
    while (left < right && terminals(left, y) == GridFlow::fixedSink) ++left;
    while (left < right && terminals(right - 1, y) == GridFlow::fixedSink) --right;
    window = window.hull({left, y, right, y + 1});
    for (int x = left; x < right; ++x) {
      const int32_t size = std::abs(terminals(x, y));
      limits.terminal = std::max(limits.terminal, size == GridFlow::fixedSource ? 0 : size);
      limits.edge = std::max({limits.edge, graph.edges[0](x, y), graph.edges[1](x, y)});
    }
  }
  window = window.grown(1).intersection(terminals.bounds());

  const auto flow = GridFlow::create(window.width(), window.height(), limits);
  for (int y = window.top; y < window.bottom; ++y) {
    for (int d = 0; d < 4; ++d) flow->setEdges(y - window.top, d, &graph.edges[d](window.left, y));
    flow->setTerminals(y - window.top, &terminals(window.left, y));
  }
  if (graph.hubCount > 0) {
    std::vector<int64_t> hubTerminals(graph.hubCount);
    for (int y = 0; y < terminals.height; ++y) {
      for (int x = 0; x < terminals.width; ++x) {
        if (!window.contains(x, y)) hubTerminals[graph.hubs(x, y)] -= graph.hubLink;
      }
    }
    flow->setHubs(graph.hubs.crop(window), hubTerminals);
  }
  Mask mask(terminals.width, terminals.height);
  mask.paste(flow->solve(), window.left, window.top);
  return mask;
}

int64_t cutValue(const CutoutGraph& graph, const Mask& mask) {
  const int pixels = static_cast<int>(mask.data.size());
  int64_t value = 0;
  std::vector<std::array<int64_t, 2>> hubCosts(graph.hubCount);
  for (int p = 0; p < pixels; ++p) {
    value += std::max(0, mask.data[p] != 0 ? -graph.terminals.data[p] : graph.terminals.data[p]);
  }
  graph.forEachEdge([&](int p, int q, int capacity) {
    if (q >= pixels) {
      hubCosts[q - pixels][mask.data[p] & 1] += capacity;
    } else if (mask.data[p] != mask.data[q]) {
      value += capacity;
    }
  });
  for (const auto& costs : hubCosts) value += std::min(costs[0], costs[1]);
  return value;
}

bool compare(const char* data, int first) {
  bool agree = true;
  std::printf("%-20s %10s %10s %16s\n", "graph", "BK ms", "ours ms", "geometric mean");
  for (size_t family = 0; family < bench::familyNames.size(); ++family) {
    const auto cases = bench::graphCases(data, first);
    const auto count = static_cast<double>(cases.size());
    double peerTotal = 0;
    double ownTotal = 0;
    double logRatio = 0;
    for (const auto& folder : cases) {
      const CutoutGraph graph = bench::buildGraph(folder, static_cast<bench::Family>(family));
      int64_t flow = 0;
      Mask mask;
      const double peer = bench::milliseconds([&] { flow = solveWithBk(graph); });
      const double own = bench::milliseconds([&] { mask = solveWithGridFlow(graph); });
      if (cutValue(graph, mask) != flow) {
        std::printf("the flows differ on %s\n", folder.c_str());
        agree = false;
      }
      peerTotal += peer;
      ownTotal += own;
      logRatio += std::log(peer / own);
    }
    std::printf("%-20s %10.1f %10.1f %15.1f×\n", bench::familyNames[family], peerTotal / count,
                ownTotal / count, std::exp(logRatio / count));
  }
  return agree;
}

}  // namespace

int main(int count, char** arguments) try {
  if (count < 2) throw std::invalid_argument("usage: bench_grid_flow <data folder> [first case]");
  return compare(arguments[1], count > 2 ? std::stoi(arguments[2]) : 0) ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
