#pragma once

#include <vector>

#include "histocut/views/keypoints.hpp"

namespace histocut::detail::features {

/// Histograms of eight directions of gradient in 4×4 cells (Lowe 2004), as square roots (Arandjelović and
/// Zisserman 2012). All have the same length, so the dot product measures how alike two are.
using Descriptor = std::array<simd::I16x8, 16>;

Descriptor describe(const ScaleSpace& levels, const Keypoint& keypoint);

/// The features of one shape in one view.
struct FeatureSet {
  std::vector<Keypoint> keypoints;
  std::vector<Descriptor> descriptors;
};

/// Indices into two FeatureSets.
struct Pairing {
  int left;
  int right;
  float ratio;  ///< The distance between the descriptors, over that to the nearest one at another place.
};

/// The features that are each other's nearest, with a ratio below `mostRatio`.
std::vector<Pairing> pairNearest(const FeatureSet& left, const FeatureSet& right,
                                 const ScaleSpace& rightLevels, float mostRatio);

}  // namespace histocut::detail::features
