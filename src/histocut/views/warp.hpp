#pragma once

#include "histocut/core/image.hpp"
#include "histocut/core/team.hpp"
#include "histocut/geometry/homography.hpp"

namespace histocut::detail {

/// The image under a map from its pixels to those of the result, as RGBA, by Catmull and Rom's cubic. Pixels
/// that come from outside the image, or from a transparent pixel, are transparent black, and the others
/// opaque.
Image warped(const ImageView& image, const Homography& map, int width, int height, Team& team,
             Progress progress);

/// Takes a view's pixels to coordinates that are 0 at its centre, in units of `unit` pixels.
inline Homography centring(const ImageView& view, double unit) {
  return Homography::zoomAndShift(1 / unit, (1 - view.width) / (2 * unit), (1 - view.height) / (2 * unit));
}

inline double halfDiagonal(const ImageView& view) {
  return Vector3{view.width / 2.0, view.height / 2.0, 0}.length();
}

/// Each match with its two points mapped.
std::vector<Match> mapped(std::span<const Match> matches, const Homography& first, const Homography& second);

}  // namespace histocut::detail
