#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "histocut/core/image.hpp"
#include "histocut/core/plane.hpp"
#include "histocut/geometry/back_projection.hpp"

/// From disparities to depths, and from depths to points.
namespace histocut {

inline constexpr int64_t maxPointCloudPixels = 32'000'000;

struct StereoRig {
  double fx = 0;               ///< The focal length, in pixels.
  double baseline = 0;         ///< The distance between the cameras, in metres.
  double disparityOffset = 0;  ///< The right camera's cx minus the left one's.
};

/// fx · baseline / (disparity + offset) in metres. It is 0, for missing, where that is not a positive float.
Plane<float> toDepth(const PlaneView<float>& disparity, const StereoRig& rig);

struct PointCloud {
  std::vector<float> positions;  ///< x, y and z of each point, in metres.
  std::vector<uint8_t> colors;   ///< Its red, green and blue; empty without a colour image.
};

/// A point for each pixel whose depth is not missing, row by row. `color` has the depth's shape, at any size.
/// Where it is transparent, as around a rectified view, there are no points.
PointCloud toPointCloud(const DepthView& depth, const CameraOptions& camera,
                        const std::optional<ImageView>& color = {});

}  // namespace histocut
