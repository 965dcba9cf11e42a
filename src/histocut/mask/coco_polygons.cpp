// The wasm compiles this file for size.
#include "histocut/mask/coco_polygons.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "histocut/core/error.hpp"
#include "histocut/core/order.hpp"
#include "histocut/mask/limits.hpp"

namespace histocut {

using namespace detail;

namespace {

/// Runs leftwards from a hole's leftmost corner to the first edge of another ring.
struct Bridge {
  Corner start;
  int hole = 0;    ///< Rings are numbered from 0, the outer one.
  int corner = 0;  ///< Where `start` is in the hole.
  int ring = 0;
  int edge = 0;  ///< The edge from this corner of `ring` to the next.
  double x = -1;
  int along = 0;  ///< How many rows along the edge it lands.
};

/// Keeps the order of equals, so sorting by the lesser rank and then by the greater sorts by both.
void sortBy(std::vector<Bridge>& bridges, int (*rankOf)(const Bridge&)) {
  std::vector<uint64_t> keys(bridges.size());
  for (size_t i = 0; i < keys.size(); ++i) keys[i] = sortKey(rankOf(bridges[i]), i);
  sortRising(keys);
  const std::vector<Bridge> unsorted = bridges;
  for (size_t i = 0; i < keys.size(); ++i) bridges[i] = unsorted[indexOfKey(keys[i])];
}

const Ring& ringOf(const Polygon& polygon, int ring) {
  return ring == 0 ? polygon.outer : polygon.holes[ring - 1];
}

/// The bridges, in the order of the edges on which they land. A bridge lands only on a ring that reaches
/// further left than its own, so they form a tree.
std::vector<Bridge> findBridges(const Polygon& polygon) {
  std::vector<Bridge> bridges;
  std::vector<int> leftmost{-1};
  for (const Ring& hole : polygon.holes) {
    const auto start = std::ranges::min_element(hole, {}, &Corner::x);
    bridges.push_back({*start, static_cast<int>(leftmost.size()), static_cast<int>(start - hole.begin())});
    leftmost.push_back(start->x);
  }
  const auto place = [](const Bridge& bridge) { return Point{1.0 * bridge.start.x, 1.0 * bridge.start.y}; };
  const auto precedes = [](Point a, Point b) { return std::tie(a.y, a.x) < std::tie(b.y, b.x); };
  sortBy(bridges, [](const Bridge& bridge) { return bridge.start.x; });
  sortBy(bridges, [](const Bridge& bridge) { return bridge.start.y; });

  for (int ring = 0; ring < std::ssize(leftmost); ++ring) {
    const Ring& corners = ringOf(polygon, ring);
    for (int edge = 0; edge < std::ssize(corners); ++edge) {
      const Corner from = corners[edge];
      const Corner to = corners[(edge + 1) % corners.size()];
      for (int y = std::min(from.y, to.y); y <= std::max(from.y, to.y) && from.y != to.y; ++y) {
        const int along = std::abs(y - from.y);
        const double x = from.x + 1.0 * (y - from.y) / (to.y - from.y) * (to.x - from.x);
        // Only the nearest bridges to the right can land here, since their holes shield the others.
        const auto nearest = std::ranges::lower_bound(
            bridges, Point{std::max(x, leftmost[ring] + 0.5), 1.0 * y}, precedes, place);
        for (auto next = nearest; next != bridges.end() && next->start == Corner{nearest->start.x, y};
             ++next) {
          if (x > next->x) *next = {next->start, next->hole, next->corner, ring, edge, x, along};
        }
      }
    }
  }
  sortBy(bridges, [](const Bridge& bridge) { return bridge.along; });
  sortBy(bridges, [](const Bridge& bridge) { return bridge.edge; });
  sortBy(bridges, [](const Bridge& bridge) { return bridge.ring; });
  return bridges;
}

Path bridged(const Polygon& polygon) {
  const std::vector<Bridge> bridges = polygon.holes.empty() ? std::vector<Bridge>() : findBridges(polygon);
  Path path;
  const auto visit = [&](Point point) {
    if (path.empty() || path.back() != point) path.push_back(point);
  };
  // What is still to be walked, last first: a point, or the whole hole behind a bridge.
  struct Leg {
    Point point;
    const Bridge* bridge = nullptr;
  };
  const Bridge whole{polygon.outer[0]};
  for (std::vector<Leg> legs{{{}, &whole}}; !legs.empty();) {
    const auto [point, bridge] = legs.back();
    legs.pop_back();
    if (bridge == nullptr) {
      visit(point);
      continue;
    }
    const Ring& ring = ringOf(polygon, bridge->hole);
    const size_t first = legs.size();
    for (size_t i = 0; i <= ring.size(); ++i) {
      const int edge = static_cast<int>((bridge->corner + i) % ring.size());
      legs.push_back({{1.0 * ring[edge].x, 1.0 * ring[edge].y}});
      if (i == ring.size()) break;
      for (const Bridge& next :
           std::ranges::equal_range(bridges, std::pair(bridge->hole, edge), {},
                                    [](const Bridge& b) { return std::pair(b.ring, b.edge); })) {
        const Point landing{next.x, 1.0 * next.start.y};
        legs.insert(legs.end(), {{landing}, {{}, &next}, {landing}});
      }
    }
    std::reverse(legs.begin() + static_cast<ptrdiff_t>(first), legs.end());
  }
  path.pop_back();
  return path;
}

/// The first pixel whose centre is at or past a coordinate, kept within 0 to `size`.
int firstPixelFrom(double coordinate, int size) {
  return static_cast<int>(std::clamp<double>(std::ceil(coordinate - 0.5), 0, size));
}

/// Calls `visit(y, x)` where a shape's edges cross the middle of a row. An edge that is walked both ways
/// crosses twice at the same place.
template <typename Visit>
void forEachRowCrossing(const std::vector<Path>& shape, const Mask& mask, Visit visit) {
  for (const Path& path : shape) {
    for (size_t i = 0; i < path.size(); ++i) {
      const auto [upper, lower] = std::ranges::minmax(path[i], path[(i + 1) % path.size()], {}, &Point::y);
      for (int y = firstPixelFrom(upper.y, mask.height); y < firstPixelFrom(lower.y, mask.height); ++y) {
        const double x = upper.x + (y + 0.5 - upper.y) * (lower.x - upper.x) / (lower.y - upper.y);
        visit(y, firstPixelFrom(x, mask.width));
      }
    }
  }
}

void requireShapes(std::span<const std::vector<Path>> shapes, int height) {
  constexpr double farthest = 1e9;
  int64_t crossings = 0;
  for (size_t i = 0; i < shapes.size(); ++i) {
    for (const Path& path : shapes[i]) {
      if (path.size() < 3)
        failInvalid({"polygons[", i, "] has a ring of ", path.size(), " points; it needs 3"});
      for (const auto [x, y] : path) {
        if (!(std::abs(x) <= farthest && std::abs(y) <= farthest))
          failInvalid(
              {"polygons[", i, "] has the point [", x, ", ", y, "]; coordinates must be within ±", farthest});
      }
      for (size_t k = 0; k < path.size(); ++k)
        crossings += std::abs(firstPixelFrom(path[k].y, height) -
                              firstPixelFrom(path[(k + 1) % path.size()].y, height));
    }
  }
  if (crossings > maxRowCrossings)
    fail(ErrorCode::TooLarge,
         {"the polygons' edges cross ", crossings, " rows; the limit is ", maxRowCrossings});
}

}  // namespace

std::vector<Path> toCocoPolygons(const MaskView& mask, const PolygonOptions& options) {
  std::vector<Path> paths;
  for (const Polygon& polygon : toPolygons(mask, options)) paths.push_back(bridged(polygon));
  return paths;
}

Mask fromPolygons(std::span<const std::vector<Path>> shapes, int width, int height) {
  requireSize("the size", width, height, maxMaskPixels);
  requireShapes(shapes, height);
  Mask mask(width, height);
  std::vector<uint64_t> crossings;
  const uint64_t stride = width + 1;
  for (const std::vector<Path>& shape : shapes) {
    crossings.clear();
    forEachRowCrossing(shape, mask, [&](int y, int x) { crossings.push_back(y * stride + x); });
    sortRising(crossings);
    for (size_t i = 0; i < crossings.size(); i += 2) {
      const auto y = static_cast<int>(crossings[i] / stride);
      std::fill(mask.row(y) + crossings[i] % stride, mask.row(y) + crossings[i + 1] % stride, 255);
    }
  }
  return mask;
}

}  // namespace histocut
