#pragma once

#include <cstdint>
#include <vector>

#include "histocut/core/team.hpp"
#include "histocut/stereo/disparity_map.hpp"
#include "histocut/stereo/plane_fit.hpp"

namespace histocut::detail::matching {

/// Connected segments, numbered from 0 without gaps.
struct Superpixels {
  Plane<int32_t> index;
  int count = 0;
  int side = 0;  ///< Of a typical one, in pixels.
};

/// The side that gives about 2,000 superpixels.
int usualSegmentSide(const Rect& bounds);

/// SLIC (Achanta et al. 2012) over colour, position and the distance from each cluster's plane of disparity.
Superpixels findSuperpixels(const View& view, const DisparityMap& disparity, int side, Team& team,
                            Progress progress);

/// The known disparities in each segment.
std::vector<Samples> samplesBySegment(const Plane<int32_t>& segments, int count,
                                      const DisparityMap& disparity);

}  // namespace histocut::detail::matching
