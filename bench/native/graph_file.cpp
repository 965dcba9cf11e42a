// Solves one list of edges from bench/lib/flow-families.js, and prints its flow and the least processor
// milliseconds of some runs as JSON. Usage: bench_graph_file <file> <bk | histocut> <runs>
#include <maxflow.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <exception>
#include <fstream>
#include <limits>
#include <stdexcept>
#include <string>

#include "histocut/flow/min_cut.hpp"
#include "stopwatch.hpp"

namespace {

struct Graph {
  explicit Graph(const char* path) : file(path, std::ios::binary) {
    const auto sizes = read<uint32_t, size_t>(3);
    source = read<float, double>(sizes[0]);
    sink = read<float, double>(sizes[0]);
    capacity = read<float, double>(sizes[1]);
    if (sizes[2] != 0) reverseCapacity = read<float, double>(sizes[1]);
    edges = read<uint32_t, uint32_t>(2 * capacity.size());
  }

  template <typename Stored, typename Held>
  std::vector<Held> read(size_t count) {
    std::vector<Stored> values(count);
    if (!file.read(reinterpret_cast<char*>(values.data()),
                   static_cast<std::streamsize>(count * sizeof(Stored))))
      throw std::runtime_error("the file is missing or too short");
    return {values.begin(), values.end()};
  }

  double solve() const {
    histocut::CutGraph graph{source, sink, edges, capacity};
    if (!reverseCapacity.empty()) graph.reverseCapacity = reverseCapacity;
    return histocut::minCut(graph, {}, 1).flow;
  }

  template <typename Peer, typename Value>
  double solveWithPeer() const {
    const auto finite = [](double value) { return static_cast<Value>(std::min(value, 1e9)); };
    const std::vector<double>& reverse = reverseCapacity.empty() ? capacity : reverseCapacity;
    Peer peer(static_cast<int>(source.size()), static_cast<int>(capacity.size()));
    peer.add_node(static_cast<int>(source.size()));
    for (int node = 0; node < std::ssize(source); ++node)
      peer.add_tweights(node, finite(source[node]), finite(sink[node]));
    for (size_t i = 0; i < capacity.size(); ++i) {
      peer.add_edge(static_cast<int>(edges[2 * i]), static_cast<int>(edges[2 * i + 1]), finite(capacity[i]),
                    finite(reverse[i]));
    }
    return peer.maxflow();
  }

  std::ifstream file;
  std::vector<double> source;
  std::vector<double> sink;
  std::vector<double> capacity;
  std::vector<double> reverseCapacity;
  std::vector<uint32_t> edges;
};

}  // namespace

int main(int count, char** arguments) try {
  if (count < 4) throw std::invalid_argument("usage: bench_graph_file <file> <bk | histocut> <runs>");
  const Graph graph(arguments[1]);
  const bool isPeer = std::string(arguments[2]) == "bk";
  const bool isWhole =
      std::ranges::all_of(graph.capacity, [](double value) { return value == std::floor(value); });
  double flow = 0;
  double best = std::numeric_limits<double>::infinity();
  // A slow graph is solved once.
  for (int run = 0; run < std::stoi(arguments[3]) && (run == 0 || run * best < 2000); ++run) {
    best = std::min(best, bench::milliseconds([&] {
                      flow = !isPeer   ? graph.solve()
                             : isWhole ? graph.solveWithPeer<maxflow::Graph_III, int>()
                                       : graph.solveWithPeer<maxflow::Graph_DDD, double>();
                    }));
  }
  std::printf("{\"flow\": %.17g, \"milliseconds\": %.1f}\n", flow, best);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
