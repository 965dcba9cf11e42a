// The wasm compiles this file for size.
#include "histocut/fit/match_graph.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <utility>

namespace histocut::detail {
namespace {

/// A k-d tree in one array: the median of a range splits it, along each coordinate in turn.
class MatchTree {
 public:
  using Point = std::array<double, 4>;
  /// A squared distance and a site, which breaks ties.
  using Found = std::pair<double, Site>;

  static Point pointOf(const Match& match) { return {match.x1, match.y1, match.x2, match.y2}; }

  explicit MatchTree(std::span<const Match> matches) {
    for (const Match& match : matches) nodes_.push_back({pointOf(match), static_cast<Site>(nodes_.size())});
    build(nodes_, 0);
  }

  /// Keeps in `best`, sorted, the nearest of the sites other than `self`.
  void search(const Point& point, Site self, std::vector<Found>& best) const {
    search(nodes_, 0, point, self, best);
  }

 private:
  struct Node {
    Point point;
    Site site;
  };

  static void build(std::span<Node> nodes, int axis) {
    if (nodes.size() < 2) return;
    const size_t middle = nodes.size() / 2;
    std::ranges::nth_element(nodes, nodes.begin() + middle, {},
                             [axis](const Node& node) { return node.point[axis]; });
    build(nodes.first(middle), (axis + 1) % 4);
    build(nodes.subspan(middle + 1), (axis + 1) % 4);
  }

  static void search(std::span<const Node> nodes, int axis, const Point& point, Site self,
                     std::vector<Found>& best) {
    if (nodes.empty()) return;
    const size_t middle = nodes.size() / 2;
    const Node& node = nodes[middle];
    Found found{0, node.site};
    for (int i = 0; i < 4; ++i) found.first += (point[i] - node.point[i]) * (point[i] - node.point[i]);
    if (node.site != self && found < best.back()) {
      best.pop_back();
      best.insert(std::ranges::upper_bound(best, found), found);
    }
    const double gap = point[axis] - node.point[axis];
    const std::array halves{nodes.first(middle), nodes.subspan(middle + 1)};
    search(halves[gap > 0], (axis + 1) % 4, point, self, best);
    if (gap * gap <= best.back().first) search(halves[gap <= 0], (axis + 1) % 4, point, self, best);
  }

  std::vector<Node> nodes_;
};

}  // namespace

MatchNeighbours::MatchNeighbours(std::span<const Match> matches, int count)
    : siteCount_(static_cast<int>(matches.size())), count_(std::max(0, std::min(count, siteCount_ - 1))) {
  const MatchTree tree(matches);
  std::vector<MatchTree::Found> best;
  for (Site site = 0; site < siteCount_ && count_ > 0; ++site) {
    best.assign(count_, {std::numeric_limits<double>::infinity(), site});
    tree.search(MatchTree::pointOf(matches[site]), site, best);
    for (const auto& [distance, other] : best) nearest_.push_back(other);
  }
}

SiteGraph MatchNeighbours::mutualGraph() const {
  std::vector<uint32_t> pairs;
  for (Site site = 0; site < siteCount_; ++site) {
    for (const Site other : of(site)) {
      if (other < site || std::ranges::count(of(other), site) == 0) continue;
      pairs.push_back(site);
      pairs.push_back(other);
    }
  }
  return SiteGraph::fromEdges(siteCount_, pairs);
}

}  // namespace histocut::detail
