#pragma once

#include <optional>

#include "histocut/geometry/homography.hpp"
#include "histocut/views/keypoints.hpp"

namespace histocut::detail::features {

/// A match, with the linear map that carries steps near it from view 1 to view 2.
struct AffineMatch {
  Match match;
  std::array<float, 4> linear;  ///< Row by row.
  float scale;                  ///< Of the level of view 1 that it was placed on.
};

/// Moves the right keypoint to where its surroundings look most like the left one's, under an affine map and
/// any gain and offset: Lucas and Kanade's method, in its inverse compositional form (Baker and Matthews
/// 2004). There is no match if the two then correlate poorly.
std::optional<AffineMatch> alignPatches(const ScaleSpace& leftLevels, const Keypoint& left,
                                        const ScaleSpace& rightLevels, const Keypoint& right);

}  // namespace histocut::detail::features
