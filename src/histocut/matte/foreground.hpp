#pragma once

#include "histocut/core/progress.hpp"
#include "histocut/matte/level.hpp"

namespace histocut::detail::matting {

/// Replaces the colour of each partly transparent pixel by the object's own, F in I = αF + (1 − α)B. From
/// coarse to fine, F and B are the colours nearest to their neighbourhood's that satisfy that equation.
void removeBackgroundColour(Level& level, Team& team, const Progress& progress);

}  // namespace histocut::detail::matting
