#pragma once

#include "histocut/core/progress.hpp"
#include "histocut/matte/level.hpp"

namespace histocut::detail::matting {

/// Finds the alpha of the level's unknown pixels, from coarse to fine and a tile at a time. The coarser
/// levels settle what is far apart, so that a tile needs only a few iterations and no sight of the others.
void estimateAlpha(Level& level, Team& team, const Progress& progress);

}  // namespace histocut::detail::matting
