// The wasm compiles this file for size.
#include "histocut/fit/label_layout.hpp"

#include <algorithm>
#include <numeric>

#include "histocut/core/simd.hpp"

namespace histocut::detail {
namespace {

/// The first i in [from, end) at which the arrays differ, or `end`.
Site nextDifference(const Label* first, const Label* second, Site from, Site end) {
  using Words [[gnu::vector_size(16)]] = uint64_t;
  for (; from + 4 <= end; from += 4) {
    const Words difference = simd::load<Words>(first + from) ^ simd::load<Words>(second + from);
    if ((difference[0] | difference[1]) != 0) break;
  }
  while (from < end && first[from] == second[from]) ++from;
  return from;
}

}  // namespace

void LabelLayout::update(Label labelCount) {
  places_.resize(labelCount);
  for (Label label = 0; label < labelCount; ++label) {
    Place& place = places_[label];
    place.members.clear();
    if (label > 0) place.members.reserve(labelling_.population(label));
    place.rim.clear();
    place.neighbours.clear();
  }
  const SiteGraph& graph = labelling_.graph();
  const Label* const labels = labelling_.labels().data();
  const Site count = graph.siteCount();
  const int width = graph.width();
  for (Site start = 0, end = 0; start < count; start = end) {
    end = nextDifference(labels, labels + 1, start, count - 1) + 1;
    if (graph.isGrid() && end % width != 0) addEdge({end - 1, end - 1, end});
    if (labels[start] == 0) continue;
    std::vector<Site>& members = places_[labels[start]].members;
    members.resize(members.size() + (end - start));
    std::iota(members.end() - (end - start), members.end(), start);
  }
  if (!graph.isGrid()) {
    graph.forEachEdge([&](const Edge& edge) {
      if (labels[edge.first] != labels[edge.second]) addEdge(edge);
    });
    return;
  }
  const auto nextFrom = [&](Site site) {
    return nextDifference(labels, labels + width, site, count - width);
  };
  for (Site site = nextFrom(0); site < count - width; site = nextFrom(site + 1)) {
    addEdge({count + site, site, site + width});
  }
}

void LabelLayout::addEdge(const Edge& edge) {
  const Label first = labelling_.labels()[edge.first];
  const Label second = labelling_.labels()[edge.second];
  const Cost cost = pairwise_.cost(edge, first, second);
  places_[first].rim.push_back(edge.second);
  places_[second].rim.push_back(edge.first);
  addBorder(first, second, cost);
  addBorder(second, first, cost);
}

void LabelLayout::addBorder(Label label, Label other, int64_t cost) {
  if (label == 0) return;
  std::vector<Neighbour>& neighbours = places_[label].neighbours;
  const auto known = std::ranges::find(neighbours, other, &Neighbour::label);
  if (known == neighbours.end()) {
    neighbours.push_back({other, cost});
  } else {
    known->borderCost += cost;
  }
}

void LabelLayout::join(Label first, Label second) {
  const Place taken = std::move(places_[second]);
  places_[second] = {};
  places_[first].members.insert(places_[first].members.end(), taken.members.begin(), taken.members.end());
  for (const auto& [other, cost] : taken.neighbours) {
    if (other == first) continue;
    addBorder(first, other, cost);
    addBorder(other, first, cost);
  }
}

int64_t LabelLayout::borderCost(Label first, Label second) const {
  const auto known = std::ranges::find(places_[first].neighbours, second, &Neighbour::label);
  return known == places_[first].neighbours.end() ? 0 : known->borderCost;
}

}  // namespace histocut::detail
