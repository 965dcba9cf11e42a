#include "histocut/fit/match_graph.hpp"

#include <algorithm>
#include <limits>
#include <utility>

namespace histocut {

MatchNeighbours::MatchNeighbours(std::span<const Match> matches, int count)
    : siteCount_(static_cast<int>(matches.size())), count_(std::max(0, std::min(count, siteCount_ - 1))) {
  std::vector<std::pair<double, Site>> best;
  for (Site site = 0; site < siteCount_ && count_ > 0; ++site) {
    const Match& here = matches[site];
    best.assign(count_, {std::numeric_limits<double>::infinity(), site});
    // Outwards in the order of x1, until that alone is too far.
    const auto consider = [&](Site other) {
      if (other < 0 || other >= siteCount_) return false;
      const Match& there = matches[other];
      const auto square = [](double value) { return value * value; };
      const double alongX = square(here.x1 - there.x1);
      if (alongX >= best.back().first) return false;
      const std::pair entry(
          alongX + square(here.y1 - there.y1) + square(here.x2 - there.x2) + square(here.y2 - there.y2),
          other);
      if (entry < best.back()) {
        best.pop_back();
        best.insert(std::ranges::upper_bound(best, entry), entry);
      }
      return true;
    };
    for (int step = 1, open = 1; open > 0; ++step) {
      open = consider(site - step);
      open += consider(site + step);
    }
    for (const auto& entry : best) nearest_.push_back(entry.second);
  }
}

SiteGraph MatchNeighbours::mutualGraph(size_t count) const {
  count = std::min(count, count_);
  std::vector<uint32_t> pairs;
  for (Site site = 0; site < siteCount_; ++site) {
    for (const Site other : of(site).first(count)) {
      if (other < site || std::ranges::count(of(other).first(count), site) == 0) continue;
      pairs.push_back(site);
      pairs.push_back(other);
    }
  }
  return SiteGraph::fromEdges(siteCount_, pairs);
}

}  // namespace histocut
