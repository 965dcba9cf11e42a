#pragma once

#include "histocut/fit/consensus.hpp"

/// The epipolar geometry of two views. All coordinates are about unit size, and 0 at each view's centre.
namespace histocut::detail {

/// A fundamental matrix, held as two maps that bring every true match to one row: y(left · p₁) = y(right ·
/// p₂). With Y and W for their second and third rows, F = W₂ Y₁ᵀ − Y₂ W₁ᵀ, so its rank is always two. The
/// maps' first rows play no part.
struct EpipolarGeometry {
  Homography left;
  Homography right;

  /// Sampson's estimate of the squared distance that a match must move, in both views together, to agree.
  double squaredError(const Match& match) const;
};

struct EpipolarFit {
  Consensus<EpipolarGeometry> geometry;
  /// The inliers of `geometry` that the best single homography does not explain. Only these place the
  /// epipoles.
  int withParallax = 0;
};

/// `tolerance` is the greatest error of an inlier. A plane that holds most matches would mislead samples of
/// eight, so it is found first, and pairs of matches off it are sampled too (Chum, Werner and Matas 2005).
EpipolarFit fitEpipolarGeometry(std::span<const Match> matches, double tolerance);

/// The same for views that are nearly rectified: the left map is the identity, and the right one is close to
/// it.
Consensus<EpipolarGeometry> fitRowAlignment(std::span<const Match> matches, double tolerance);

/// Replaces a map's first row, so that at the origin the map keeps angles and gives x = 0. It is scaled to z
/// = 1 there.
Homography conformalAtOrigin(const Homography& map);

}  // namespace histocut::detail
