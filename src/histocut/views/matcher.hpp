#pragma once

#include <array>
#include <vector>

#include "histocut/core/image.hpp"
#include "histocut/core/team.hpp"
#include "histocut/geometry/homography.hpp"

namespace histocut::detail::features {

/// How hard the matcher tries.
struct Effort {
  double maxPixels;  ///< Larger views are shrunk by a whole factor.
  int maxLevels;
  int leastKeypoints;  ///< Between these limits, a view gets one for each 90 of its pixels.
  int mostKeypoints;
  bool isUpright;  ///< Whether the views are taken to be turned alike, within about 15°.
};

inline constexpr Effort fullEffort{1'500'000, 9, 2500, 5000, false};

struct Correspondences {
  std::vector<Match> matches;      ///< In the views' own pixels, and from the finest level to the coarsest.
  std::array<int, 2> keypoints{};  ///< How many each view has. A flat one has none.
  double pixel = 1;                ///< The side of a pixel of the finest level, in the views' own.
};

/// Pairs the views' keypoints by their descriptors, aligns each pair's patches, and keeps the matches that
/// their neighbours bear out.
Correspondences findCorrespondences(const ImageView& left, const ImageView& right, const Effort& effort,
                                    Team& team, Progress progress);

}  // namespace histocut::detail::features
