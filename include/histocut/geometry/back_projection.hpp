#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <span>
#include <variant>

#include "histocut/core/plane.hpp"
#include "histocut/geometry/vector.hpp"

/// From depth images to points in the camera's frame: metres, with x right, y down and z forward.
namespace histocut {

/// Depth along the optical axis, row by row: 16-bit sensor units or metres. See isMeasured for what is
/// missing. So is 65535 in 16 bits, which many sensors write where they have no reading.
struct DepthView {
  std::variant<std::span<const uint16_t>, std::span<const float>> data;
  int width = 0;
  int height = 0;
};

/// What a caller says about a depth camera, in pixels. Pixel centres are integers.
struct CameraOptions {
  std::optional<double> fx{};  ///< Default: fy, or else a Kinect's field of view, 525/640 of the longer side.
  std::optional<double> fy{};  ///< Default: fx.
  std::optional<double> cx{};  ///< Default: the image's centre.
  std::optional<double> cy{};
  std::optional<double>
      depthScale{};  ///< Units of depth in a metre. Default: 1000 for 16 bits, 1 for floats.
};

/// A pinhole camera.
struct Intrinsics {
  double fx = 1;
  double fy = 1;
  double cx = 0;
  double cy = 0;

  Vector3 backProject(double x, double y, double depth) const {
    return {(x - cx) / fx * depth, (y - cy) / fy * depth, depth};
  }
};

/// Fills in the defaults for an image of this size, and rejects values that no camera has.
Intrinsics resolveIntrinsics(const CameraOptions& camera, int width, int height);

/// Zero, negative, infinite and NaN depths are missing.
inline bool isMeasured(float depth) {
  return depth > 0 && depth <= std::numeric_limits<float>::max();
}

/// The depth in metres, with 0 wherever it is missing. Rejects a wrong size, length or depthScale.
Plane<float> depthInMetres(const DepthView& depth, const CameraOptions& camera, int64_t maxPixels);

}  // namespace histocut
