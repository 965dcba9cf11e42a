// The wasm compiles this file for size.
#include "histocut/stereo/depth.hpp"

#include <algorithm>
#include <limits>

#include "histocut/core/error.hpp"
#include "histocut/geometry/registered_color.hpp"

namespace histocut {

using namespace detail;

Plane<float> toDepth(const PlaneView<float>& disparity, const StereoRig& rig) {
  requireSize("result", disparity.width, disparity.height, maxPointCloudPixels);
  requireOnePerPixel("result.disparity", disparity.data.size(), disparity.width, disparity.height);
  requireInRange("fx", rig.fx, 1e-9, 1e9);
  requireInRange("baseline", rig.baseline, 1e-9, 1e9);
  requireInRange("disparityOffset", rig.disparityOffset, -1e9, 1e9);
  Plane<float> depth(disparity.width, disparity.height);
  std::ranges::transform(disparity.data, depth.data.begin(), [&](float d) {
    const double metres = rig.fx * rig.baseline / (d + rig.disparityOffset);
    return metres > 0 && metres <= std::numeric_limits<float>::max() ? static_cast<float>(metres) : 0;
  });
  return depth;
}

PointCloud toPointCloud(const DepthView& depth, const CameraOptions& camera,
                        const std::optional<ImageView>& color) {
  Plane<float> metres = depthInMetres(depth, camera, maxPointCloudPixels);
  const Intrinsics intrinsics = resolveIntrinsics(camera, depth.width, depth.height);
  if (color) requireRegisteredColor(*color, depth.width, depth.height);
  const Pixels colors = color ? registeredColor(*color, depth.width, depth.height) : Pixels();
  for (size_t i = 0; i < colors.data.size(); ++i)
    metres.data[i] = colors.data[i] == transparent ? 0 : metres.data[i];
  const size_t count = std::ranges::count_if(metres.data, isMeasured);
  PointCloud cloud{std::vector<float>(3 * count), std::vector<uint8_t>(color ? 3 * count : 0)};
  size_t i = 0;
  for (int y = 0; y < metres.height; ++y) {
    for (int x = 0; x < metres.width; ++x) {
      if (!isMeasured(metres(x, y))) continue;
      const Vector3 point = intrinsics.backProject(x, y, metres(x, y));
      for (int channel = 0; color && channel < 3; ++channel)
        cloud.colors[i + channel] = channelOf(colors(x, y), channel);
      for (const double coordinate : {point.x, point.y, point.z})
        cloud.positions[i++] = static_cast<float>(coordinate);
    }
  }
  return cloud;
}

}  // namespace histocut
