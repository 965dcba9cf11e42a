#pragma once

#include "histocut/stereo/semi_global.hpp"
#include "histocut/stereo/slanted_planes.hpp"

namespace histocut::matching {

/// Gives each pixel its own choice of plane, by α-expansions that each offer one plane to a small rectangle
/// (after Taniai, Matsushita, Sato and Naemura 2018). It starts from the superpixels' planes, and offers
/// those, planes fitted to what they fail to explain, and planes refitted to the pixels that they have won.
StereoResult expandPlanes(const Pair& pair, const DisparityMaps& maps, DisparityRange range,
                          const Superpixels& superpixels, const SlantedPlanes& start,
                          const StereoOptions& options, Team& team, Progress progress);

}  // namespace histocut::matching
