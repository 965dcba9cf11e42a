// Times α-expansion on the four Middlebury pairs: beside the same moves on Boykov–Kolmogorov, from disparity
// 0 to convergence; and as an application runs it, with and without the histogram term. Usage:
// bench_expansion <data folder>
#include <maxflow.h>

#include <cstdio>
#include <exception>
#include <stdexcept>

#include "histocut/energy/sweeps.hpp"
#include "stereo_moves.hpp"
#include "stopwatch.hpp"

using namespace histocut;
using namespace histocut::detail;
using bench::StereoEnergy;

namespace {

std::vector<Label> expandWithBk(const StereoEnergy& problem) {
  const int sites = problem.width * problem.height;
  std::vector<Label> labels(sites, 0);
  maxflow::Graph_III graph(sites, 2 * sites);
  for (int move = 0, idle = 0; idle < problem.labelCount(); ++move, ++idle) {
    const Label alpha = move % problem.labelCount();
    graph.reset();
    graph.add_node(sites);
    // Source and sink change places, so that the nodes which either side could have keep their labels.
    const std::vector<int32_t> excess = problem.expansionGraph(
        labels, alpha,
        [&](int p, int q, int forward, int backward) { graph.add_edge(q, p, forward, backward); });
    for (int p = 0; p < sites; ++p) graph.add_tweights(p, std::max(-excess[p], 0), std::max(excess[p], 0));
    graph.maxflow();
    for (int p = 0; p < sites; ++p) {
      if (graph.what_segment(p) != maxflow::Graph_III::SINK || labels[p] == alpha) continue;
      labels[p] = alpha;
      idle = 0;
    }
  }
  return labels;
}

/// With a tolerance it starts from cheapestLabelling, and without one from disparity 0.
Convergence expand(const StereoEnergy& problem, double tolerance, double histogramWeight) {
  const SiteGraph graph = SiteGraph::grid(problem.width, problem.height);
  const PairwiseFunction pairwise([&](const Edge&, Label a, Label b) { return problem.smoothness(a, b); });
  const DataCosts data = [&](Label label, const Rect& /*whole*/, std::span<Cost> costs) {
    std::ranges::copy(problem.costs[label], costs.begin());
  };
  Labelling labelling =
      tolerance > 0 ? cheapestLabelling(graph, pairwise, problem.labelCount(), data)
                    : Labelling(graph, pairwise, std::vector<Label>(graph.siteCount(), 0), problem.costs[0]);
  labelling.setHistogram(problem.bins, 100 * histogramWeight);
  return expandAll(labelling, problem.labelCount(), data, {.tolerance = tolerance, .scale = 100});
}

void compare(const char* data) {
  std::printf("%-8s %-17s %8s %8s %6s %10s %10s\n", "pair", "the same moves", "BK ms", "ours ms", "ratio",
              "BK energy", "ours");
  for (const bench::StereoPair& pair : bench::stereoPairs) {
    StereoEnergy problem(data, pair);
    for (const int truncation : {1, 2}) {
      problem.truncation = truncation;
      std::vector<Label> labels;
      Convergence result;
      const double peer = bench::milliseconds([&] { labels = expandWithBk(problem); });
      const double own = bench::milliseconds([&] { result = expand(problem, 0, 0); });
      std::printf("%-8s %-17s %8.0f %8.0f %5.1f× %10.0f %10.0f\n", pair.name,
                  truncation == 1 ? "Potts" : "truncated linear", peer, own, peer / own,
                  problem.energy(labels) / 100.0, result.energy.total());
    }
  }
  std::printf("\n%-8s %-17s %8s %8s %10s\n", "pair", "tolerance 0.03", "sweeps", "ms", "energy");
  for (const bench::StereoPair& pair : bench::stereoPairs) {
    const StereoEnergy problem(data, pair);
    for (const int weight : {0, 1}) {
      Convergence result;
      const double own = bench::milliseconds([&] { result = expand(problem, 0.03, weight); });
      std::printf("%-8s %-17s %8d %8.0f %10.0f\n", pair.name,
                  weight == 0 ? "truncated linear" : "with histogram", result.iterations(), own,
                  result.energy.total());
    }
  }
}

}  // namespace

int main(int count, char** arguments) try {
  if (count < 2) throw std::invalid_argument("usage: bench_expansion <data folder>");
  compare(arguments[1]);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
