#include "histocut/energy/minimize.hpp"

#include <catch2/catch_test_macros.hpp>

#include "histocut/energy/sweeps.hpp"
#include "tiny_energy.hpp"

using namespace tiny;

namespace {

/// A tiny::Problem as a caller would give it, with every cost multiplied by `factor`.
struct Arrays {
  std::vector<double> unary;
  std::vector<uint32_t> edges;
  std::vector<double> weights;
  std::vector<double> labelCosts;
  EnergyModel model;

  Arrays(const Problem& problem, double factor) {
    const SiteGraph& graph = problem.graph;
    for (int i = 0; i < graph.siteCount() * problem.labelCount; ++i) {
      const Cost cost = problem.data(i / problem.labelCount, i % problem.labelCount);
      unary.push_back(cost == forbidden ? INFINITY : factor * cost);
    }
    for (const Edge& edge : problem.edges) {
      edges.push_back(edge.first);
      edges.push_back(edge.second);
    }
    weights.assign(problem.weights.begin(),
                   problem.weights.begin() + (graph.isGrid() ? graph.directions() : 2) * graph.siteCount());
    for (const int64_t cost : problem.labelCosts) labelCosts.push_back(factor * cost);
    model.labelCount = problem.labelCount;
    model.unary = unary;
    model.weights = weights;
    model.labelCosts = labelCosts;
    if (graph.isGrid()) {
      model.grid = {graph.width(), graph.bounds().bottom, 2 * graph.directions()};
    } else {
      model.edges = edges;
    }
    model.pairwise = LabelDistance{problem.quadratic ? DistanceType::Quadratic : DistanceType::Linear, factor,
                                   1.0 * problem.truncation};
  }
};

/// Seeds whose problems have no histogram term or label costs.
unsigned plain(unsigned i) {
  return i / 3 * 12 + i % 3;
}

int64_t optimum(const Problem& problem) {
  int64_t best = INT64_MAX;
  forEachCombination(problem.graph.siteCount(), problem.labelCount,
                     [&](const std::vector<int>& labels) { best = std::min(best, problem.energy(labels)); });
  return best;
}

std::vector<Label> widened(const MinimizeResult& result) {
  return {result.labels.begin(), result.labels.end()};
}

}  // namespace

TEST_CASE("the exact method gives the brute-force optimum") {
  for (unsigned i = 0; i < 60; ++i) {
    CAPTURE(i);
    Problem problem(plain(i), 3, 2);
    problem.quadratic = i % 2 == 1;
    problem.truncation = 9;
    const MinimizeResult result = minimize(Arrays(problem, 1).model);
    REQUIRE(result.stop == Stop::Exact);
    REQUIRE(problem.energy(widened(result)) == optimum(problem));
    REQUIRE(result.energy.total() == static_cast<double>(problem.energy(widened(result))));
  }
}

TEST_CASE("expansion stays within its bound of the optimum") {
  for (unsigned i = 0; i < 60; ++i) {
    CAPTURE(i);
    Problem problem(plain(i), 3, 2);
    for (Cost& cost : problem.unary) cost = cost == forbidden ? cost : std::abs(cost) / 3;
    const MinimizeResult result = minimize(Arrays(problem, 1).model, {.method = MinimizeMethod::Expansion});
    const int widest = std::min(problem.truncation, problem.labelCount - 1);
    REQUIRE(result.energy.total() <= static_cast<double>(2 * widest * optimum(problem)));
  }
}

TEST_CASE("minimize makes the engine's moves, in 32 bits and in 64") {
  for (unsigned i = 0; i < 12; ++i) {
    CAPTURE(i);
    const Problem problem(i / 3 % 2 * 6 + i / 6 * 12 + i % 3, 40, 30);
    const auto pairwise = pairwiseOf(problem);
    Labelling labelling = problem.labelling(pairwise);
    expandAll(labelling, problem.labelCount, [&](Label label, const Rect&, std::span<Cost> costs) {
      for (Site site = 0; site < 1200; ++site) costs[site] = problem.data(site, label);
    });
    const std::vector<uint32_t> start(problem.start.begin(), problem.start.end());
    for (const double factor : {1.0, 0x1p-200, 0x1p30}) {
      const MinimizeResult result =
          minimize(Arrays(problem, factor).model, {.method = MinimizeMethod::Expansion, .initial = start});
      REQUIRE(result.energy.total() == factor * problem.energy(widened(result)));
      // Label costs make room for ties and quick moves that differ with the scale.
      if (problem.labelCosts[0] == 0) REQUIRE(widened(result) == labelling.labels());
    }
  }
}

TEST_CASE("a grid or a volume gives the labels of the same edges as a list") {
  // Strong smoothness on noise leaves long paths, which the moves on a grid hand to push-relabel.
  for (const GridShape& grid : {GridShape{5, 4, 6, 3}, GridShape{1, 1, 6, 9}, GridShape{21, 17, 6, 30},
                                GridShape{120, 90}, GridShape{120, 90, 8}, GridShape{1, 9000}}) {
    CAPTURE(grid.width, grid.height, grid.directions());
    Dice dice(grid.width);
    std::vector<double> unary(3 * static_cast<size_t>(grid.nodeCount()));
    for (double& cost : unary) cost = dice.below(200);
    std::vector<double> planes(static_cast<size_t>(grid.directions()) * grid.nodeCount());
    for (double& weight : planes) weight = dice.below(9);
    std::vector<uint32_t> edges;
    std::vector<double> weights;
    for (const Edge& edge : gridEdges(grid.width, grid.height, 2 * grid.directions(), grid.slices())) {
      edges.insert(edges.end(), {static_cast<uint32_t>(edge.first), static_cast<uint32_t>(edge.second)});
      weights.push_back(planes[edge.index]);
    }
    const std::vector<uint32_t> start(grid.nodeCount(), 0);
    for (const auto method : {MinimizeMethod::Expansion, MinimizeMethod::Swap, MinimizeMethod::Exact}) {
      const MinimizeOptions options{.method = method, .initial = start, .maxIterations = 2};
      const LabelDistance linear{DistanceType::Linear, 10};
      const MinimizeResult onGrid = minimize(
          {.labelCount = 3, .unary = unary, .grid = grid, .weights = planes, .pairwise = linear}, options);
      const MinimizeResult onList = minimize(
          {.labelCount = 3, .unary = unary, .edges = edges, .weights = weights, .pairwise = linear}, options);
      REQUIRE(onGrid.energy.total() == onList.energy.total());
      REQUIRE((onGrid.labels == onList.labels));
    }
  }
}

TEST_CASE("no iterations score the initial labels, even where the exact method applies") {
  Problem problem(plain(0), 3, 2);
  problem.truncation = 9;
  const std::vector<uint32_t> start(problem.start.begin(), problem.start.end());
  const MinimizeResult result = minimize(Arrays(problem, 1).model, {.initial = start, .maxIterations = 0});
  CHECK(widened(result) == problem.start);
  CHECK(result.energy.total() == static_cast<double>(problem.energy(problem.start)));
}
