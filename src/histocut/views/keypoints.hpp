#pragma once

#include <vector>

#include "histocut/views/scale_space.hpp"

namespace histocut::detail::features {

/// Only keypoints of one shape are compared.
enum Shape { DarkBlob, BrightBlob, Saddle };
inline constexpr int shapeCount = 3;

struct Keypoint {
  int level = 0;
  Shape shape = Saddle;
  Frame frame;  ///< A rotation about the keypoint, in its level's pixels.
};

/// Up to `count` extrema of the determinant of the Hessian (Lindeberg 1998), each level on its own. They are
/// the strongest, except that weak parts of the image get a share too. All are upright.
std::vector<Keypoint> findKeypoints(const ScaleSpace& levels, int count);

/// Turns a keypoint so that u runs along the dominant gradient around it.
void orient(const ScaleSpace& levels, Keypoint& keypoint);

}  // namespace histocut::detail::features
