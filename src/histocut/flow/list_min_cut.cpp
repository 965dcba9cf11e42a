#include "histocut/flow/list_min_cut.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "histocut/core/error.hpp"
#include "histocut/flow/graph_flow.hpp"

namespace histocut::detail {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

/// The terminal links sum to about 2^massBits at most after scaling, so an arc of twice that is never
/// saturated.
constexpr int massBits = 60;
constexpr double unsaturable = 0x1p61;

/// Calls visit(from, to, capacity, reverseCapacity) for each edge but the self-loops.
template <typename Visit>
void forEachEdge(const CutGraph& graph, Visit visit) {
  const std::span<const double> reverse = graph.reverseCapacity.value_or(graph.capacity);
  for (size_t i = 0; i < graph.capacity.size(); ++i) {
    const uint32_t from = graph.edges[2 * i];
    const uint32_t to = graph.edges[2 * i + 1];
    if (from != to) visit(from, to, graph.capacity[i], reverse[i]);
  }
}

enum class Tie : uint8_t { Free, Source, Sink };

/// Solves a graph in which capacities of `hard` or more count as infinite. Nodes that those tie to a terminal
/// leave the graph, which keeps the terminal links finite and the graph small.
class CutSolver {
 public:
  CutSolver(const CutGraph& graph, double hard, bool hasHardEdges)
      : graph_(graph), hard_(hard), nodeCount_(static_cast<int>(graph.source.size())) {
    tieNodes();
    if (hasHardEdges) {
      followHardEdges(Tie::Source);
      followHardEdges(Tie::Sink);
    }
    contractTiedNodes();
  }

  double mass() const { return mass_; }
  /// Whether the solve changed any capacity to make it whole.
  bool hasRounded() const { return hasRounded_; }

  std::vector<uint8_t> solve(Progress progress) {
    int exponent = 0;
    std::frexp(mass_, &exponent);
    // Two factors, because the power that tiny capacities need is not a finite double.
    const int shift = massBits - exponent;
    const double lowFactor = std::ldexp(1.0, shift / 2);
    const double highFactor = std::ldexp(1.0, shift - shift / 2);
    const auto scaled = [&](double capacity) {
      const double exact = capacity * lowFactor * highFactor;
      hasRounded_ |= std::ceil(exact) != exact || (exact == 0 && capacity != 0);
      return static_cast<int64_t>(std::min(std::ceil(exact), unsaturable));
    };
    std::vector<uint8_t> side(nodeCount_);
    for (int node = 0; node < nodeCount_; ++node) {
      side[node] = ties_[node] == Tie::Source;
      if (isFree(node))
        flow_.addExcess(node, excess_[node] > 0 ? scaled(excess_[node]) : -scaled(-excess_[node]));
    }
    flow_.placeEdges();
    forEachEdge(graph_, [&](int from, int to, double capacity, double reverse) {
      if (isFree(from) && isFree(to)) flow_.addEdge(from, to, scaled(capacity), scaled(reverse));
    });
    for (const int32_t node : flow_.solve(progress)) side[node] = 1;
    return side;
  }

 private:
  bool isFree(int node) const { return ties_[node] == Tie::Free; }

  void tieNodes() {
    excess_.resize(nodeCount_);
    ties_.resize(nodeCount_);
    for (int node = 0; node < nodeCount_; ++node) {
      if (graph_.source[node] == infinity && graph_.sink[node] == infinity) failInfiniteCut(node);
      excess_[node] = graph_.source[node] - graph_.sink[node];
      if (std::abs(excess_[node]) >= hard_) ties_[node] = excess_[node] > 0 ? Tie::Source : Tie::Sink;
    }
  }

  /// Ties to a terminal all that hard edges join to it: the source side of a graph of those edges and no
  /// sink.
  void followHardEdges(Tie terminal) {
    flow_.reset(nodeCount_);
    const auto forEachHardArc = [&](auto visit) {
      forEachEdge(graph_, [&](int from, int to, double capacity, double reverse) {
        if (terminal == Tie::Sink) std::swap(from, to);
        if (capacity >= hard_) visit(from, to);
        if (reverse >= hard_) visit(to, from);
      });
    };
    forEachHardArc([&](int from, int to) { flow_.announceEdge(from, to); });
    flow_.placeEdges();
    forEachHardArc([&](int from, int to) { flow_.addEdge(from, to, 1, 0); });
    for (int node = 0; node < nodeCount_; ++node) flow_.addExcess(node, ties_[node] == terminal);
    for (const int32_t node : flow_.solve()) {
      if (!isFree(node) && ties_[node] != terminal) failInfiniteCut(node);
      ties_[node] = terminal;
    }
  }

  void contractTiedNodes() {
    flow_.reset(nodeCount_);
    forEachEdge(graph_, [&](int from, int to, double capacity, double reverse) {
      if (isFree(from) && isFree(to)) {
        flow_.announceEdge(from, to);
      } else if (isFree(to)) {
        excess_[to] += ties_[from] == Tie::Source ? capacity : -reverse;
      } else if (isFree(from)) {
        excess_[from] += ties_[to] == Tie::Source ? reverse : -capacity;
      }
    });
    for (int node = 0; node < nodeCount_; ++node) {
      mass_ += isFree(node) ? std::abs(excess_[node]) : 0;
    }
  }

  const CutGraph& graph_;
  double hard_;
  int nodeCount_;
  std::vector<double> excess_;
  std::vector<Tie> ties_;
  double mass_ = 0;
  bool hasRounded_ = false;
  GraphFlow flow_;
};

/// A cut's capacity, less what each node passes straight from the source to the sink.
double netCapacity(const CutGraph& graph, std::span<const uint8_t> side) {
  double sum = 0;
  for (size_t node = 0; node < side.size(); ++node) {
    const double excess = graph.source[node] - graph.sink[node];
    sum += std::max(side[node] != 0 ? -excess : excess, 0.0);
  }
  forEachEdge(graph, [&](int from, int to, double capacity, double reverse) {
    if (side[from] != side[to]) sum += side[from] != 0 ? capacity : reverse;
  });
  return sum;
}

}  // namespace

void failInfiniteCut(size_t node) {
  failInvalid({"every cut is infinite: infinite capacities join the source to the sink through node ", node});
}

Cut cutList(const CutGraph& graph, bool hasHardEdges, Progress progress) {
  const size_t nodeCount = graph.source.size();
  Cut cut;
  for (double hard = infinity;; progress = progress.part(0.9, 1)) {
    CutSolver solver(graph, hard, hasHardEdges || hard < infinity);
    cut.side = solver.solve(progress.part(0, 0.9));
    cut.flow = netCapacity(graph, cut.side);
    // Terminal links far above the cut made the step coarse. No minimum cut crosses a capacity of twice this
    // one.
    if (!solver.hasRounded() || cut.flow == 0 || solver.mass() <= 1024 * cut.flow || 2 * cut.flow >= hard)
      break;
    hard = 2 * cut.flow;
  }
  for (size_t node = 0; node < nodeCount; ++node) cut.flow += std::min(graph.source[node], graph.sink[node]);
  return cut;
}

}  // namespace histocut::detail
