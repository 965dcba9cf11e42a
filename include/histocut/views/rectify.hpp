#pragma once

#include <array>
#include <cstdint>

#include "histocut/views/match_features.hpp"

namespace histocut {

inline constexpr int64_t maxRectifyPixels = 25'000'000;

struct RectifiedPair {
  Image left;  ///< RGBA, and of one size with `right`. Blank parts are transparent.
  Image right;
  /// From each view's pixels to its rectified image's, scaled so that z = 1 at the view's centre.
  std::array<Homography, 2> homographies;
  int matches = 0;      ///< How many agree with the geometry.
  double rowError = 0;  ///< The median gap between their rows, in pixels.
  /// Whether the second photo was taken to the left of the first. The images are then turned upside down, so
  /// that disparity still grows with nearness. Exchange the photos to have them upright.
  bool swapped = false;
};

/// Warps two photos of a still scene so that each point lies on the same row of both, at a positive
/// disparity. Rejects photos that do not overlap, that have no parallax, or whose camera moved along its line
/// of sight.
RectifiedPair rectify(const ImageView& left, const ImageView& right, const TwoViewOptions& options = {});

}  // namespace histocut
