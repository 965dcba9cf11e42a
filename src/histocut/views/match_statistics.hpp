#pragma once

#include <span>

#include "histocut/geometry/homography.hpp"

namespace histocut::detail {

inline double disparityOf(const Match& match) {
  return match.x1 - match.x2;
}

inline double rowGapOf(const Match& match) {
  return std::abs(match.y1 - match.y2);
}

/// The value below which `share` of the matches lie. There must be a match.
double quantileOf(std::span<const Match> matches, double share, double (*measure)(const Match&));

/// 1 if the disparities are positive, but for those near 0, which the far distance has either way round. −1
/// if they are negative, and 0 if there are many of each.
int signOfDisparities(std::span<const Match> matches);

/// Above 0 if the left view of a rectified pair seems to have come first, and below if the right one did. The
/// sign of the disparities tells most. But cameras that are not parallel add a constant to them, so it also
/// counts that the ground comes nearer towards the bottom of most photos. The sign counts half
/// where the disparities lie `suspectDistance` times their spread from 0, since they may be mostly that
/// constant.
double evidenceOfOrder(std::span<const Match> matches, double suspectDistance);

}  // namespace histocut::detail
