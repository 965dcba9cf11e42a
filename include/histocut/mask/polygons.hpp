#pragma once

#include <cstdint>
#include <vector>

#include "histocut/core/plane.hpp"

namespace histocut {

/// A point where four pixels meet: (x, y) is the top left of pixel (x, y).
struct Corner {
  int32_t x = 0;
  int32_t y = 0;

  bool operator==(const Corner&) const = default;
};

/// A closed path that never meets itself. The first corner is not repeated at the end.
using Ring = std::vector<Corner>;

/// On screen (y down) `outer` runs clockwise and holes anticlockwise, so both fill rules give the same area.
struct Polygon {
  Ring outer;
  std::vector<Ring> holes;
};

struct PolygonOptions {
  /// How far, in pixels, a ring may stray from the pixels' edges. At 0 the polygons are exactly the mask.
  double tolerance = 0;
};

/// An outline with more corners is refused: as JavaScript arrays these already take over a gigabyte.
constexpr int maxOutlineCorners = 20'000'000;

/// One polygon for each 4-connected piece of the object, in reading order of their first pixels; an island in
/// a hole is a polygon of its own. At any tolerance rings touch only at single corners, and none is lost.
std::vector<Polygon> toPolygons(const MaskView& mask, const PolygonOptions& options = {});

}  // namespace histocut
