#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <map>
#include <random>
#include <set>
#include <vector>

#include "histocut/energy/labelling.hpp"

/// Random energies small enough for brute force, evaluated without the engine.
namespace tiny {

using namespace histocut;
using namespace histocut::detail;

struct Dice {
  std::mt19937 generator;
  explicit Dice(unsigned seed) : generator(seed) {}
  int below(int bound) { return static_cast<int>(generator() % bound); }
};

/// Calls visit(digits) for every `count` digits in the given base.
template <typename Visit>
void forEachCombination(int count, int base, Visit visit) {
  std::vector<int> digits(count, 0);
  for (int i = 0; i <= count;) {
    visit(digits);
    for (i = 0; i < count && ++digits[i] == base; ++i) digits[i] = 0;
    if (i == count) return;
  }
}

/// The edges of a grid, numbered as its planes of weights are.
inline std::vector<Edge> gridEdges(int width, int height, int connectivity, int depth = 1) {
  const bool isVolume = connectivity == 6;
  const int steps[4][3] = {{1, 0, 0}, {0, 1, 0}, {!isVolume, !isVolume, isVolume}, {-1, 1, 0}};
  const int sites = width * height * depth;
  std::vector<Edge> edges;
  for (int index = 0; index < connectivity / 2 * sites; ++index) {
    const int site = index % sites;
    const int x = site % width + steps[index / sites][0];
    const int y = site / width % height + steps[index / sites][1];
    const int z = site / width / height + steps[index / sites][2];
    if (x >= 0 && x < width && y < height && z < depth)
      edges.push_back({index, site, (z * height + y) * width + x});
  }
  return edges;
}

struct Problem {
  SiteGraph graph;
  std::vector<Edge> edges;
  int labelCount;
  std::vector<Cost> unary;  // [label * sites + site]
  std::vector<Cost> weights;
  bool quadratic = false;
  int truncation;
  std::vector<uint32_t> bins;
  double histogramWeight = 0;
  std::vector<int64_t> labelCosts;
  std::vector<Label> start;

  /// By seed: a 4-grid, an 8-grid or a list of edges; with or without the histogram term and label costs.
  Problem(unsigned seed, int width, int height) {
    Dice dice(seed);
    const int sites = width * height;
    if (seed % 3 < 2) {
      graph = SiteGraph::grid(width, height, 4 << (seed % 3));
      edges = gridEdges(width, height, 4 << (seed % 3));
    } else {
      std::vector<uint32_t> pairs;
      for (int index = 0; index < 2 * sites; ++index) {
        edges.push_back({index, dice.below(sites), dice.below(sites)});
        pairs.push_back(edges.back().first);
        pairs.push_back(edges.back().second);
      }
      graph = SiteGraph::fromEdges(sites, pairs);
    }
    labelCount = 2 + dice.below(3);
    truncation = 1 + dice.below(4);
    const int strength = 1 + dice.below(300);
    const int binCount = 1 + dice.below(1 + sites / 6);
    for (int i = 0; i < 4 * sites; ++i) weights.push_back(dice.below(strength));
    for (int i = 0; i < labelCount * sites; ++i) {
      unary.push_back(dice.below(12) == 0 ? forbidden : dice.below(1000) - 300);
    }
    for (Site site = 0; site < sites; ++site) {
      start.push_back(dice.below(labelCount));
      unary[start.back() * sites + site] = dice.below(1000) - 300;
      bins.push_back(1000003U * dice.below(binCount));
    }
    if (seed / 3 % 2 == 1) histogramWeight = 20 + dice.below(300);
    for (int i = 0; i < labelCount; ++i) labelCosts.push_back(seed / 6 % 2 * dice.below(150 * sites));
  }

  Cost data(Site site, Label label) const { return unary[label * start.size() + site]; }

  Cost pair(const Edge& edge, Label a, Label b) const {
    return weights[edge.index] * std::min(quadratic ? (a - b) * (a - b) : std::abs(a - b), truncation);
  }

  Labelling labelling(const Pairwise& pairwise) const {
    std::vector<Cost> costs(start.size());
    for (Site site = 0; site < std::ssize(start); ++site) costs[site] = data(site, start[site]);
    Labelling result(graph, pairwise, start, costs);
    result.setHistogram(bins, histogramWeight);
    for (Label label = 0; label < labelCount; ++label) result.setLabelCost(label, labelCosts[label]);
    return result;
  }

  int64_t step(int n) const {
    return -std::llround(histogramWeight * ((n + 1) * std::log(n + 1) - (n > 0 ? n * std::log(n) : 0)));
  }

  int64_t curve(int n) const { return n == 0 ? 0 : curve(n - 1) + step(n - 1); }

  /// The documented bound on curve(n), for a move that starts at `count`.
  int64_t pieces(int n, int count) const {
    int64_t lowest = INT64_MAX;
    const auto line = [&](int t) { lowest = std::min(lowest, curve(t) + step(t) * (n - t)); };
    for (int t = count; t <= 2 * std::max(n, count) + 1; t = 2 * t + 1) line(t);
    for (int t = count - 1; t >= 0; t = t > 0 ? t / 2 : -1) line(t);
    return lowest;
  }

  /// The energy of `labels` as a move from `origin` sees it, which is the true one if the two are equal.
  int64_t energy(const std::vector<Label>& labels, const std::vector<Label>& origin) const {
    int64_t sum = 0;
    for (Site site = 0; site < std::ssize(labels); ++site) sum += data(site, labels[site]);
    for (const Edge& edge : edges) sum += pair(edge, labels[edge.first], labels[edge.second]);
    for (const Label label : std::set<Label>(labels.begin(), labels.end())) sum += labelCosts[label];
    if (histogramWeight == 0) return sum;
    std::map<std::pair<Label, uint32_t>, std::pair<int, int>> counts;
    for (size_t site = 0; site < labels.size(); ++site) {
      ++counts[{labels[site], bins[site]}].first;
      ++counts[{origin[site], bins[site]}].second;
    }
    for (const auto& [cell, count] : counts) sum += pieces(count.first, count.second);
    return sum;
  }

  int64_t energy(const std::vector<Label>& labels) const { return energy(labels, labels); }
};

inline auto pairwiseOf(const Problem& problem) {
  return PairwiseFunction(
      [&problem](const Edge& edge, Label a, Label b) { return problem.pair(edge, a, b); });
}

}  // namespace tiny
