// Times minCut on lists of edges beside Boykov–Kolmogorov, build plus solve, and checks that both find the
// same flow. Usage: bench_min_cut <data folder> [first case, 0 to 4]
#include <maxflow.h>

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <limits>
#include <stdexcept>

#include "cutout_graphs.hpp"
#include "histocut/flow/min_cut.hpp"
#include "stereo_moves.hpp"
#include "stopwatch.hpp"

namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

struct EdgeList {
  std::vector<double> source;
  std::vector<double> sink;
  std::vector<uint32_t> edges;
  std::vector<double> capacity;
  std::vector<double> reverseCapacity;

  void addNode(double excess) {
    source.push_back(std::max(excess, 0.0));
    sink.push_back(std::max(-excess, 0.0));
  }

  void addEdge(int from, int to, int forward, int backward) {
    edges.push_back(from);
    edges.push_back(to);
    capacity.push_back(forward);
    reverseCapacity.push_back(backward);
  }

  histocut::Cut solve() const {
    return histocut::minCut({source, sink, edges, capacity, reverseCapacity}, {}, 1);
  }

  double solveWithPeer() const {
    const auto finite = [](double value) { return static_cast<int>(std::min(value, 1e8)); };
    maxflow::Graph_III graph(static_cast<int>(source.size()), static_cast<int>(capacity.size()));
    graph.add_node(static_cast<int>(source.size()));
    for (int node = 0; node < std::ssize(source); ++node)
      graph.add_tweights(node, finite(source[node]), finite(sink[node]));
    for (size_t i = 0; i < capacity.size(); ++i) {
      graph.add_edge(static_cast<int>(edges[2 * i]), static_cast<int>(edges[2 * i + 1]),
                     static_cast<int>(capacity[i]), static_cast<int>(reverseCapacity[i]));
    }
    return graph.maxflow();
  }
};

/// Times both solvers on each graph of a family.
class Race {
 public:
  void run(const EdgeList& graph) {
    double flow = 0;
    double peerFlow = 0;
    const double ours = bench::milliseconds([&] { flow = graph.solve().flow; });
    const double peer = bench::milliseconds([&] { peerFlow = graph.solveWithPeer(); });
    if (flow != peerFlow) throw std::runtime_error("the flows differ");
    ours_ += ours;
    peer_ += peer;
    logRatios_ += std::log(peer / ours);
    worst_ = std::min(worst_, peer / ours);
    ++count_;
  }

  void print(const char* family) const {
    std::printf("%-30s %3d graphs: histocut %6.1f ms, BK %7.1f ms; geometric mean %5.1fx, worst %4.1fx\n",
                family, count_, ours_ / count_, peer_ / count_, std::exp(logRatios_ / count_), worst_);
  }

 private:
  double ours_ = 0;
  double peer_ = 0;
  double logRatios_ = 0;
  double worst_ = infinity;
  int count_ = 0;
};

EdgeList listOf(const bench::CutoutGraph& graph) {
  EdgeList list;
  for (const int32_t terminal : graph.terminals.data) {
    list.addNode(std::abs(terminal) == bench::GridFlow::fixedSource ? terminal * infinity : terminal);
  }
  for (int hub = 0; hub < graph.hubCount; ++hub) list.addNode(0);
  graph.forEachEdge([&](int p, int q, int capacity) { list.addEdge(p, q, capacity, capacity); });
  return list;
}

/// Every fifth move of two sweeps from disparity 0. The first sweep's moves are large, and later ones small.
void raceStereoMoves(const char* data, int first) {
  std::array<Race, 2> sweeps;
  for (const bench::StereoPair& pair : bench::stereoPairs) {
    const bench::StereoEnergy problem(data, pair);
    std::vector<int32_t> labels(problem.bins.size(), 0);
    for (int move = 1; move < 2 * pair.labelCount; ++move) {
      const int alpha = move % pair.labelCount;
      EdgeList list;
      const auto addEdge = [&](int p, int q, int forward, int backward) {
        list.addEdge(p, q, forward, backward);
      };
      for (const int32_t excess : problem.expansionGraph(labels, alpha, addEdge)) list.addNode(excess);
      if (move % 5 == first) sweeps[move / pair.labelCount].run(list);
      const std::vector<uint8_t> side = list.solve().side;
      for (size_t site = 0; site < labels.size(); ++site)
        labels[site] = side[site] != 0 ? alpha : labels[site];
    }
  }
  sweeps[0].print("Stereo expansion, first sweep");
  sweeps[1].print("Stereo expansion, second sweep");
}

}  // namespace

int main(int count, char** arguments) try {
  if (count < 2) throw std::invalid_argument("usage: bench_min_cut <data folder> [first case]");
  const int first = count > 2 ? std::stoi(arguments[2]) : 0;
  for (size_t family = 0; family < bench::familyNames.size(); ++family) {
    Race race;
    for (const auto& folder : bench::graphCases(arguments[1], first)) {
      race.run(listOf(bench::buildGraph(folder, static_cast<bench::Family>(family))));
    }
    race.print(bench::familyNames[family]);
  }
  raceStereoMoves(arguments[1], first);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
