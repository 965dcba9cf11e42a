#pragma once

#include "histocut/matte/level.hpp"

namespace histocut::matting {

/// Makes the pixels near the boundary between object and background unknown. They remember their side, and
/// those along the middle of a part that the band swallows become ridges.
void openBand(Level& level);

}  // namespace histocut::matting
