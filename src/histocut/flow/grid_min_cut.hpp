#pragma once

#include "histocut/core/team.hpp"
#include "histocut/flow/capacity_ranges.hpp"
#include "histocut/flow/min_cut.hpp"

namespace histocut::detail {

/// Whether the grid solver suits a grid. It pads rows and slices to multiples of 8, so a thin grid would be
/// mostly padding.
bool fillsLanes(const GridShape& grid);

/// Whether a grid stays within maxGridBytes in the widest integers.
bool fitsAnyCapacities(const GridShape& grid);

/// minCut on the grid solver, in the narrowest integers that serve. The graph has passed its checks.
Cut cutGrid(const GridGraph& graph, const CapacityRanges& ranges, Team& team, Progress progress);

}  // namespace histocut::detail
