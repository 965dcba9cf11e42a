#pragma once

#include "histocut/core/team.hpp"
#include "histocut/stereo/stereo.hpp"
#include "histocut/stereo/view.hpp"

namespace histocut::detail::matching {

/// Takes out what rectification and a global gain leave behind: a vertical shift of a fraction of a pixel and
/// an offset in each channel, both varying slowly across the right view. They are measured by least squares
/// (Lucas and Kanade 1981) over the matches in a small copy of the pair.
void registerRightView(Pair& pair, DisparityRange range, Team& team, Progress progress);

}  // namespace histocut::detail::matching
