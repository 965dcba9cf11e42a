#pragma once

#include <vector>

#include "histocut/stereo/segment_graph.hpp"

namespace histocut::detail::matching {

/// Factors on the four terms of the energy.
struct SlantedWeights {
  double match = 1;
  double compatibility = 1;
  double colour = 1;
  double junction = 1;
};

struct SlantedSettings {
  SlantedWeights weights{};
  bool frontoParallel = false;
  int maxIterations = 20;
};

struct SlantedPlanes {
  std::vector<DisparityPlane> planes;
  std::vector<SegmentBoundary> boundaries;
  Convergence convergence;
  float noise = 0;  ///< How far the disparities typically lie from their planes.
};

/// The slanted-plane MRF of Yamaguchi, Hazan, McAllester and Urtasun (2012): a plane for each segment, and on
/// each boundary a label that says coplanar, hinge, or which side is in front. docs/stereo.md gives its
/// terms.
///
/// Block-coordinate descent minimises it. A block is a segment's plane with the labels around it, and it is
/// kept only if the energy falls. `guess` has no gaps, and starts the segments that `disparity` says little
/// about.
SlantedPlanes fitSlantedPlanes(const Superpixels& superpixels, const View& view,
                               const DisparityMap& disparity, const DisparityMap& guess,
                               const SlantedSettings& settings, Team& team, Progress progress);

/// Each pixel's disparity on its plane, kept within the range.
DisparityMap render(std::span<const int32_t> labels, std::span<const DisparityPlane> planes,
                    const Rect& bounds, DisparityRange range);

}  // namespace histocut::detail::matching
