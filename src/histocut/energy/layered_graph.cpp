// The wasm compiles this file for size.
#include "histocut/energy/layered_graph.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "histocut/flow/min_cut.hpp"

namespace histocut::detail {

LayeredGraph::LayeredGraph(const CheckedModel& model)
    : model_(model), layers_(model.labelCount() - 1), firstSlopes_(layers_), secondSlopes_(layers_) {
  int64_t siteEdges = 0;
  model.graph().forEachEdge([&](const Edge& edge) { siteEdges += model.weight(edge) > 0; });
  edgeCount_ = int64_t{model.siteCount()} * layers_;
  if (siteEdges == 0 || model.distanceRange() == 0) return;

  // Under the plain linear distance only equal layers are linked, which spares a scan of all pairs.
  const bool diagonal = model.table().empty() && model.formula().type == DistanceType::Linear &&
                        model.formula().truncate == layers_;
  for (Label a = 0; a < layers_ && (edgeCount_ <= maxExactEdges || a == 0); ++a) {
    firstSlopes_[a] += model.distance(a + 1, 0) - model.distance(a, 0);
    secondSlopes_[a] += model.distance(0, a + 1) - model.distance(0, a);
    for (Label b = diagonal ? a : 0; b < (diagonal ? a + 1 : layers_); ++b) {
      const double crossed = model.distance(a + 1, b) + model.distance(a, b + 1);
      const double straight = model.distance(a, b) + model.distance(a + 1, b + 1);
      if (std::abs(crossed - straight) <= model.slack(std::abs(crossed) + std::abs(straight))) continue;
      if (crossed < straight) {
        violation_ = {a, b};
        return;
      }
      // −2c · x y = c · [x ≠ y] − c · x − c · y
      const double capacity = (crossed - straight) / 2;
      rungs_.push_back({a, b, capacity});
      firstSlopes_[a] -= capacity;
      secondSlopes_[b] -= capacity;
      edgeCount_ += siteEdges;
    }
  }
}

std::vector<Label> LayeredGraph::solve(Progress progress) const {
  constexpr double infinity = std::numeric_limits<double>::infinity();
  std::vector<Label> labels(model_.siteCount(), 0);
  std::vector<double> source(labels.size() * layers_, 0);
  std::vector<double> sink(source.size(), 0);
  std::vector<uint32_t> edges;
  std::vector<double> capacity;
  std::vector<double> reverseCapacity;
  edges.reserve(2 * edgeCount_);
  capacity.reserve(edgeCount_);
  reverseCapacity.reserve(edgeCount_);
  const auto addCost = [&](int node, double cost) { (cost > 0 ? sink : source)[node] += std::abs(cost); };
  const auto link = [&](int from, int to, double forward, double backward) {
    edges.push_back(from);
    edges.push_back(to);
    capacity.push_back(forward);
    reverseCapacity.push_back(backward);
  };

  std::vector<double> costs(model_.labelCount());
  for (Site site = 0; site < model_.siteCount(); ++site) {
    model_.unaryCosts(site, costs);
    if (layers_ == 0) continue;
    const auto allowed = [&](Label label) { return costs[label] <= model_.leverage(site); };
    const int bottom = site * layers_;
    double below = allowed(0) ? costs[0] : 0;
    if (!allowed(0)) source[bottom] = infinity;
    if (!allowed(layers_)) sink[bottom + layers_ - 1] = infinity;
    for (Label label = 1; label <= layers_; ++label) {
      const int node = bottom + label - 1;
      if (label < layers_) link(node, node + 1, allowed(label) ? 0 : infinity, infinity);
      if (!allowed(label)) continue;
      addCost(node, costs[label] - below);
      below = costs[label];
    }
  }
  model_.graph().forEachEdge([&](const Edge& edge) {
    const double weight = model_.weight(edge);
    if (weight == 0) return;
    for (int layer = 0; layer < layers_; ++layer) {
      addCost(edge.first * layers_ + layer, weight * firstSlopes_[layer]);
      addCost(edge.second * layers_ + layer, weight * secondSlopes_[layer]);
    }
    for (const Rung& rung : rungs_) {
      link(edge.first * layers_ + rung.firstLayer, edge.second * layers_ + rung.secondLayer,
           weight * rung.capacity, weight * rung.capacity);
    }
  });

  const Cut cut = minCut(
      {source, sink, edges, capacity, reverseCapacity}, [&](double done) { progress.report(done); }, 1);
  for (size_t node = 0; node < cut.side.size(); ++node) labels[node / layers_] += cut.side[node];
  return labels;
}

}  // namespace histocut::detail
