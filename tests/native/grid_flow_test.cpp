#include "histocut/flow/grid_flow.hpp"

#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <vector>

#include "random.hpp"
#include "reference_flow.hpp"

using namespace histocut;
using namespace histocut::detail;

namespace {

struct Graph {
  Graph(int width, int height, GridFlow::Limits bounds)
      : limits(bounds), terminals(width, height), hubs(width, height) {
    edges.fill(terminals);
  }

  void randomiseTerminals(Random& random, int oneIn) {
    for (int32_t& terminal : terminals.data) {
      if (!random.oneIn(oneIn)) continue;
      const int32_t fixed = random.oneIn(2) ? GridFlow::fixedSource : GridFlow::fixedSink;
      terminal = random.oneIn(12) ? fixed : random.between(-limits.terminal, limits.terminal);
    }
  }

  std::unique_ptr<GridFlow> build() const {
    auto flow = GridFlow::create(terminals.width, terminals.height, limits);
    for (int y = 0; y < terminals.height; ++y) {
      for (int direction = 0; direction < 4; ++direction)
        flow->setEdges(y, direction, edges[direction].row(y));
    }
    if (!hubTerminals.empty()) flow->setHubs(hubs, hubTerminals);
    return flow;
  }

  Mask solveOn(GridFlow& flow) const {
    for (int y = 0; y < terminals.height; ++y) flow.setTerminals(y, terminals.row(y));
    return flow.solve();
  }

  Mask reference() const {
    const int pixels = static_cast<int>(terminals.data.size());
    ReferenceFlow flow(pixels + static_cast<int>(hubTerminals.size()));
    for (int p = 0; p < pixels; ++p) {
      const int64_t terminal = terminals.data[p];
      flow.addTerminal(p, std::abs(terminal) == GridFlow::fixedSource ? terminal * 100 : terminal);
      if (!hubTerminals.empty())
        flow.addEdge(p, pixels + static_cast<int>(hubs.data[p]), limits.hubLink, limits.hubLink);
      for (int direction = 0; direction < 4; ++direction) {
        const auto [dx, dy] = gridSteps[direction];
        if (!terminals.bounds().contains(p % terminals.width + dx, p / terminals.width + dy)) continue;
        flow.addEdge(p, p + dy * terminals.width + dx, edges[direction].data[p], edges[direction].data[p]);
      }
    }
    for (size_t hub = 0; hub < hubTerminals.size(); ++hub)
      flow.addTerminal(pixels + static_cast<int>(hub), hubTerminals[hub]);
    const std::vector<int> arrival = flow.solve();
    Mask mask(terminals.width, terminals.height);
    for (int p = 0; p < pixels; ++p) mask.data[p] = arrival[p] >= 0 ? 255 : 0;
    return mask;
  }

  GridFlow::Limits limits;
  Plane<int32_t> terminals;
  std::array<Plane<int32_t>, 4> edges;
  Plane<uint32_t> hubs;
  std::vector<int64_t> hubTerminals;
};

/// Small capacities make ties; the others sit at the edges of 16-bit and 32-bit arithmetic.
Graph randomGraph(Random& random) {
  constexpr int32_t most = GridFlow::maxCapacity;
  constexpr std::array<GridFlow::Limits, 6> limits{{{2, 3, 1},
                                                    {40, 100, 30},
                                                    {8191, 16383, 16383},
                                                    {8191, 32000, 700},
                                                    {8192, 30000, 9000},
                                                    {most, most, most}}};
  const int width = random.between(1, 21);
  Graph graph(width, random.between(1, 14), limits[random.between(0, 5)]);
  const int directions = random.oneIn(3) ? 2 : 4;
  for (int direction = 0; direction < directions; ++direction) {
    for (int32_t& edge : graph.edges[direction].data) {
      edge = random.oneIn(2) ? 0 : random.oneIn(3) ? graph.limits.edge : random.between(0, graph.limits.edge);
    }
  }
  graph.randomiseTerminals(random, 1);
  if (random.oneIn(3)) return graph;
  graph.hubTerminals.resize(random.between(1, 40));
  for (int64_t& terminal : graph.hubTerminals)
    terminal = int64_t{graph.limits.hubLink} * random.between(-3, 3);
  for (uint32_t& hub : graph.hubs.data)
    hub = random.between(0, static_cast<int>(graph.hubTerminals.size()) - 1);
  return graph;
}

}  // namespace

TEST_CASE("the grid's cut is the smallest minimum cut that an independent solver finds", "[flow]") {
  for (unsigned seed = 0; seed < 200; ++seed) {
    CAPTURE(seed);
    Random random(seed);
    const Graph graph = randomGraph(random);
    REQUIRE(graph.solveOn(*graph.build()) == graph.reference());
  }
}

TEST_CASE("a warm start gives the cut of a cold one", "[flow]") {
  for (unsigned seed = 0; seed < 150; ++seed) {
    CAPTURE(seed);
    Random random(seed);
    Graph graph = randomGraph(random);
    const auto warm = graph.build();
    for (int edit = 0; edit < 5; ++edit) {
      REQUIRE(graph.solveOn(*warm) == graph.solveOn(*graph.build()));
      graph.randomiseTerminals(random, edit + 1);
    }
  }
}

TEST_CASE("threads do not change the cut of a grid with hubs", "[flow]") {
  Random random(1);
  Graph graph(400, 300, {40, 30, 5});
  for (Plane<int32_t>& edges : graph.edges) {
    for (int32_t& edge : edges.data) edge = random.between(0, 12);
  }
  for (int32_t& terminal : graph.terminals.data) terminal = random.between(-30, 30);
  graph.hubTerminals.resize(5000);
  for (uint32_t& hub : graph.hubs.data) hub = random.between(0, 4999);
  const auto flow = graph.build();
  for (int y = 0; y < 300; ++y) flow->setTerminals(y, graph.terminals.row(y));
  Team team(3);
  CHECK((flow->solve(team) == graph.solveOn(*graph.build())));
}

TEST_CASE("flow finds the weakest link of a path longer than heights can count", "[flow]") {
  Graph graph(2, 40000, {9, 9, 0});
  for (int y = 0; y < 40000; ++y) graph.edges[1](0, y) = y == 123 ? 2 : 9;
  graph.terminals(0, 0) = 9;
  graph.terminals(0, 39999) = -9;
  Mask expected(2, 40000);
  expected.fill({0, 0, 1, 124}, 255);
  CHECK(graph.solveOn(*graph.build()) == expected);
}
