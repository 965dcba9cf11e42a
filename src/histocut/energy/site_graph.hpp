#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "histocut/core/grid_steps.hpp"
#include "histocut/core/rect.hpp"

namespace histocut {

/// What takes a label: a pixel (y * width + x), a superpixel, a match.
using Site = int32_t;

/// Labels count from 0.
using Label = int32_t;

struct Edge {
  int32_t index;  ///< In a list, its position. On a grid, direction (see gridSteps) * siteCount + first.
  Site first;
  Site second;
};

/// Which sites are neighbours: a pixel grid, which takes no memory, or any list of edges. The sites of a list
/// count as one row, so that a Rect is a range of them.
class SiteGraph {
 public:
  /// `connectivity` is 4 or 8.
  static SiteGraph grid(int width, int height, int connectivity = 4);

  /// `pairs` holds two sites an edge. Parallel edges add up. A self-loop keeps its index and is never
  /// visited.
  static SiteGraph fromEdges(int siteCount, std::span<const uint32_t> pairs);

  bool isGrid() const { return directions_ > 0; }
  int directions() const { return directions_; }
  int width() const { return width_; }
  int siteCount() const { return width_ * height_; }
  Rect bounds() const { return {0, 0, width_, height_}; }

  /// Calls visit(edge) for each edge that has `site` at either end.
  template <typename Visit>
  void forEachEdgeAt(Site site, Visit visit) const {
    if (!isGrid()) {
      for (int i = firstEdge_[site]; i < firstEdge_[site + 1]; ++i) visit(edges_[i]);
      return;
    }
    const int x = site % width_;
    const int y = site / width_;
    for (int direction = 0; direction < directions_; ++direction) {
      const auto [dx, dy] = gridSteps[direction];
      const int step = dy * width_ + dx;
      const int index = direction * siteCount() + site;
      if (bounds().contains(x + dx, y + dy)) visit(Edge{index, site, site + step});
      if (bounds().contains(x - dx, y - dy)) visit(Edge{index - step, site - step, site});
    }
  }

  /// Calls visit(edge) once for each edge.
  template <typename Visit>
  void forEachEdge(Visit visit) const {
    for (Site site = 0; !isGrid() && site < siteCount(); ++site) {
      for (int i = firstEdge_[site]; i < firstEdge_[site + 1]; ++i) {
        if (edges_[i].first == site) visit(edges_[i]);
      }
    }
    for (int direction = 0; direction < directions_; ++direction) {
      const int step = gridSteps[direction].dy * width_ + gridSteps[direction].dx;
      const Rect firsts =
          bounds().intersection(bounds().shifted(-gridSteps[direction].dx, -gridSteps[direction].dy));
      forEachSiteIn(firsts,
                    [&](Site site, int) { visit(Edge{direction * siteCount() + site, site, site + step}); });
    }
  }

  /// Calls visit(site, i) for the sites of `area` row by row, with i counting from 0.
  template <typename Visit>
  void forEachSiteIn(const Rect& area, Visit visit) const {
    for (int y = area.top, i = 0; y < area.bottom; ++y) {
      for (Site site = y * width_ + area.left; site < y * width_ + area.right; ++site) visit(site, i++);
    }
  }

 private:
  int width_ = 0;
  int height_ = 1;
  int directions_ = 0;
  std::vector<int32_t> firstEdge_;
  std::vector<Edge> edges_;  ///< Grouped by site, so each stands twice.
};

}  // namespace histocut
