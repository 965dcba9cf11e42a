#pragma once

#include "histocut/core/progress.hpp"
#include "histocut/image/runs.hpp"
#include "histocut/matte/level.hpp"

namespace histocut::detail::matting {

/// Makes the pixels near the boundary between object and background unknown. They remember their side, and
/// those along the middle of a part that the band swallows become ridges. The band scales with the photo, and
/// is wide where a trial matte of a small copy comes out soft, as in hair, and narrow where it is sharp.
/// Marks overrule all of that.
void openBand(Level& level, std::span<const LabelledRun> marks, Team& team, const Progress& progress);

}  // namespace histocut::detail::matting
