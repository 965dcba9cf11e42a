// The wasm compiles this file for size.
#include "histocut/geometry/back_projection.hpp"

#include <algorithm>

#include "histocut/core/error.hpp"
#include "histocut/core/image.hpp"

namespace histocut {

Intrinsics resolveIntrinsics(const CameraOptions& camera, int width, int height) {
  constexpr double farthest = 1e7;
  if (camera.fx) requireInRange("fx", *camera.fx, 0.001, farthest);
  if (camera.fy) requireInRange("fy", *camera.fy, 0.001, farthest);
  if (camera.cx) requireInRange("cx", *camera.cx, -farthest, farthest);
  if (camera.cy) requireInRange("cy", *camera.cy, -farthest, farthest);
  const double fx = camera.fx.value_or(camera.fy.value_or(std::max(width, height) * 525.0 / 640));
  return {fx, camera.fy.value_or(fx), camera.cx.value_or((width - 1) / 2.0),
          camera.cy.value_or((height - 1) / 2.0)};
}

Plane<float> depthInMetres(const DepthView& depth, const CameraOptions& camera, int64_t maxPixels) {
  requireSize("depth", depth.width, depth.height, maxPixels);
  if (camera.depthScale) requireInRange("depthScale", *camera.depthScale, 1e-6, 1e9);
  const auto convert = [&](auto values, double defaultScale, float noReading) {
    requireOnePerPixel("depth.data", values.size(), depth.width, depth.height);
    const auto scale = static_cast<float>(camera.depthScale.value_or(defaultScale));
    Plane<float> metres(depth.width, depth.height);
    std::ranges::transform(values, metres.data.begin(), [=](float value) {
      const float scaled = value / scale;
      return isMeasured(scaled) && value != noReading ? scaled : 0.0F;
    });
    return metres;
  };
  if (const auto* units = std::get_if<std::span<const uint16_t>>(&depth.data))
    return convert(*units, 1000, UINT16_MAX);
  return convert(std::get<std::span<const float>>(depth.data), 1, 0);
}

}  // namespace histocut
