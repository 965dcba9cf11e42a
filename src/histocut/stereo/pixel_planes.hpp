#pragma once

#include "histocut/stereo/semi_global.hpp"

namespace histocut::detail::matching {

/// Gives each pixel its own choice of plane, by α-expansions that each offer one plane to a small rectangle
/// (after Taniai, Matsushita, Sato and Naemura 2018). It starts from the planes of superpixels, or for a
/// large pair from the result at half the size.
StereoResult expandPlanes(const Pair& pair, const DisparityMaps& maps, DisparityRange range,
                          const StereoOptions& options, Team& team, Progress progress);

}  // namespace histocut::detail::matching
