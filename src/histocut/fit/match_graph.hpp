#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "histocut/energy/site_graph.hpp"
#include "histocut/geometry/homography.hpp"

namespace histocut::detail {

/// Each match's nearest others, by distance in both views at once. A wrong match lies far from the right ones
/// around it in one of the views, so right matches mostly have right neighbours.
class MatchNeighbours {
 public:
  MatchNeighbours(std::span<const Match> matches, int count);

  /// Nearest first.
  std::span<const Site> of(Site site) const { return std::span(nearest_).subspan(site * count_, count_); }

  /// Joins the matches that are each among the other's nearest.
  SiteGraph mutualGraph() const;

 private:
  int siteCount_;
  size_t count_;
  std::vector<Site> nearest_;
};

}  // namespace histocut::detail
