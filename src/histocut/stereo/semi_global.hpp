#pragma once

#include "histocut/core/team.hpp"
#include "histocut/stereo/disparity_map.hpp"
#include "histocut/stereo/stereo.hpp"
#include "histocut/stereo/view.hpp"

namespace histocut::detail::matching {

/// Semi-global matching (Hirschmüller 2008) with four sweeps, in which each pixel hears from two neighbours
/// (Facciolo, de Franchis and Meinhardt 2015). A pixel is unknown if its match is blank, out of view, or
/// better claimed by another. `smoothness` scales the penalties.
///
/// Only a strip of the cost volume is held: the upward sweeps start a few rows below each strip. A large
/// pair is matched at half its size first, and then in tiles, each over the disparities that were found
/// there.
DisparityMap matchSemiGlobally(const Pair& pair, DisparityRange range, double smoothness, Team& team,
                               Progress progress);

struct DisparityMaps {
  DisparityMap left;
  DisparityMap right;  ///< For each pixel of the right view, x_left − x_right.
};

/// Matches each view to the other, and keeps what they agree on. The right view of a large pair is matched
/// at half its size.
DisparityMaps matchBothWays(const Pair& pair, DisparityRange range, double smoothness, Team& team,
                            Progress progress);

}  // namespace histocut::detail::matching
