#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "histocut/core/rect.hpp"
#include "histocut/flow/grid_shape.hpp"

namespace histocut {

/// What takes a label: a pixel (y * width + x), a superpixel, a match.
using Site = int32_t;

/// Labels count from 0.
using Label = int32_t;

struct Edge {
  int32_t index;  ///< In a list, its position. On a grid, direction (see GridShape) * siteCount + first.
  Site first;
  Site second;
};

/// Which sites are neighbours: a grid, which takes no memory, or any list of edges. The sites of a list
/// count as one row, so that a Rect is a range of them. A volume's rows are counted through all slices, and
/// the Rect of a move on it must consist of whole slices.
class SiteGraph {
 public:
  /// `connectivity` is 4 or 8.
  static SiteGraph grid(int width, int height, int connectivity = 4);
  static SiteGraph grid(const GridShape& shape);

  /// `pairs` holds two sites an edge. Parallel edges add up. A self-loop keeps its index and is never
  /// visited.
  static SiteGraph fromEdges(int siteCount, std::span<const uint32_t> pairs);

  bool isGrid() const { return directions_ > 0; }
  int directions() const { return directions_; }
  const GridShape& shape() const { return shape_; }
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
    // Within a slice, a volume's edges are an image's.
    const Rect slice{0, 0, width_, shape_.height};
    const int row = directions_ == 3 ? y % shape_.height : y;
    for (int direction = 0; direction < directions_; ++direction) {
      const bool isDeep = directions_ == 3 && direction == 2;
      const auto [dx, dy] = isDeep ? GridStep{0, shape_.height} : gridSteps[direction];
      const int step = dy * width_ + dx;
      const int index = direction * siteCount() + site;
      if (isDeep ? y + dy < height_ : slice.contains(x + dx, row + dy)) visit(Edge{index, site, site + step});
      if (isDeep ? y >= dy : slice.contains(x - dx, row - dy)) visit(Edge{index - step, site - step, site});
    }
  }

  /// Calls visit(edge) once for each edge.
  template <typename Visit>
  void forEachEdge(Visit visit) const {
    forEachEdgeFrom(0, height_, visit);
  }

  /// The same for the edges whose first site is in the rows from `top` to before `bottom`.
  template <typename Visit>
  void forEachEdgeFrom(int top, int bottom, Visit visit) const {
    for (Site site = top * width_; !isGrid() && site < bottom * width_; ++site) {
      for (int i = firstEdge_[site]; i < firstEdge_[site + 1]; ++i) {
        if (edges_[i].first == site) visit(edges_[i]);
      }
    }
    for (int direction = 0; direction < directions_; ++direction) {
      const int step = shape_.offset(direction);
      for (int y = top; y < bottom; ++y) {
        const auto [first, end] = shape_.columnsWithStep(y, direction);
        for (Site site = y * width_ + first; site < y * width_ + end; ++site)
          visit(Edge{direction * siteCount() + site, site, site + step});
      }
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
  GridShape shape_;
  int width_ = 0;
  int height_ = 1;
  int directions_ = 0;
  std::vector<int32_t> firstEdge_;
  std::vector<Edge> edges_;  ///< Grouped by site, so each stands twice.
};

}  // namespace histocut
