#pragma once

#include <cmath>
#include <limits>

#include "histocut/core/plane.hpp"
#include "histocut/stereo/view.hpp"

/// Disparity maps with gaps: making the gaps, and filling them.
namespace histocut::matching {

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

/// Fills each gap in a row from its farther side, since most gaps are occluded background. Empty rows copy
/// the nearest other, and an empty map gets `fallback`.
void fillGaps(DisparityMap& disparity, float fallback);

/// 1 where the pixel or its match is blank, the match is out of view, or a nearer pixel hides it.
Bytes occlusionsOf(const DisparityMap& disparity, const Pair& pair);

}  // namespace histocut::matching
