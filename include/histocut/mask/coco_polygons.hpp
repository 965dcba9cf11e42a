#pragma once

#include <span>
#include <vector>

#include "histocut/image/strokes.hpp"
#include "histocut/mask/polygons.hpp"

/// COCO's polygons, which have no holes, and the way back from any polygons to a mask.
namespace histocut {

/// A closed path. The first point need not be repeated at the end.
using Path = std::vector<Point>;

/// The most rows that the edges given to `fromPolygons` may cross, all together.
inline constexpr int64_t maxRowCrossings = 100'000'000;

/// One path for each polygon of `toPolygons`. A hole is joined to it by a level bridge of no width, which
/// runs through the object.
std::vector<Path> toCocoPolygons(const MaskView& mask, const PolygonOptions& options = {});

/// The pixels whose centres lie in any shape. A shape is what an odd number of its paths enclose, so it may
/// be an outer ring with its holes, or one path with bridges.
Mask fromPolygons(std::span<const std::vector<Path>> shapes, int width, int height);

}  // namespace histocut
