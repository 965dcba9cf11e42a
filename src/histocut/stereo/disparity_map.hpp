#pragma once

#include <cmath>
#include <limits>

#include "histocut/core/plane.hpp"
#include "histocut/core/team.hpp"
#include "histocut/stereo/stereo.hpp"
#include "histocut/stereo/view.hpp"

/// Disparity maps with gaps: making the gaps, and filling them.
namespace histocut::detail::matching {

using DisparityMap = Plane<float>;

inline constexpr float unknown = std::numeric_limits<float>::quiet_NaN();

inline bool isKnown(float disparity) {
  return !std::isnan(disparity);
}

/// 1 where the disparity is unknown.
Bytes gapsOf(const DisparityMap& disparity);

/// Forgets the disparities that the right view's map does not confirm.
void crossCheck(DisparityMap& left, const DisparityMap& right);

/// Forgets each connected patch of similar disparities that has fewer than `leastPixels`.
void removeSpeckles(DisparityMap& disparity, int leastPixels);

/// The map of a pair of half the size. A pixel that straddles a step is unknown.
DisparityMap halved(const DisparityMap& disparity);

/// Fills each gap in a row from its farther side, since most gaps are occluded background. Empty rows copy
/// the nearest other, and an empty map gets the disparity of the range that is nearest to 0.
DisparityMap filled(DisparityMap disparity, DisparityRange range);

/// Each pixel beside a step in a map without gaps joins the side that more of the pixels of like colour
/// around it are on. It straightens what the noise of single matches has frayed.
DisparityMap withStepsOnEdges(const DisparityMap& disparity, const View& view, Team& team);

/// 1 where the pixel or its match is blank, the match is out of view, or a nearer pixel hides it.
Bytes occlusionsOf(const DisparityMap& disparity, const Pair& pair);

}  // namespace histocut::detail::matching
