#include "histocut/stereo/stereo.hpp"

#include <vector>

#include "bridge/bridge.hpp"
#include "bridge/lists.hpp"
#include "histocut/geometry/registered_color.hpp"
#include "histocut/stereo/depth.hpp"

namespace histocut::wasm {
namespace {

Reply limits(const Request&, const ProgressCallback&) {
  return Reply()
      .set("pixels", maxStereoPixels)
      .set("depthPixels", maxPointCloudPixels)
      .set("colorPixels", detail::maxColorPixels);
}

/// Three numbers for each plane and each boundary: thousands of objects would be slow to make here.
void addSegments(Reply& reply, const StereoResult& result) {
  std::vector<float> planes;
  for (const auto& [a, b, c] : result.planes) {
    for (const float value : {a, b, c}) planes.push_back(value);
  }
  std::vector<int32_t> boundaries;
  for (const auto& [segments, type] : result.boundaries) {
    for (const int value : {segments[0], segments[1], static_cast<int>(type)}) boundaries.push_back(value);
  }
  reply.set("segments", result.segments.data).set("planes", planes).set("boundaries", boundaries);
}

Reply describe(const PairReport& pair) {
  return Reply()
      .set("matches", pair.matches)
      .set("swapped", pair.swapped)
      .set("misalignment", pair.misalignment)
      .set("correction", listOf(pair.correction.h));
}

Reply match(const Request& request, const ProgressCallback& onProgress) {
  StereoOptions options{.onProgress = onProgress};
  request["method"].readInto(options.method, {"sgm", "expansion", "slanted", "auto"});
  request["minDisparity"].readInto(options.minDisparity);
  request["maxDisparity"].readInto(options.maxDisparity);
  request["smoothness"].readInto(options.smoothness);
  request["dataWeight"].readInto(options.dataWeight);
  request["maxIterations"].readInto(options.maxIterations);
  request["histogramWeight"].readInto(options.histogramWeight);
  request["bins"].readInto(options.bins);
  request["truncation"].readInto(options.truncation);
  request["segmentSize"].readInto(options.segmentSize);
  request["frontoParallel"].readInto(options.frontoParallel);
  request["colorWeight"].readInto(options.colorWeight);
  request["junctionWeight"].readInto(options.junctionWeight);
  const auto initial = request["initialDisparity"].array<float>();
  if (request["initialDisparity"]) options.initialDisparity = initial;

  const StereoResult result = stereo(request["left"].image(), request["right"].image(), options);
  Reply reply = result.convergence ? Reply(*result.convergence) : Reply();
  if (!result.planes.empty()) addSegments(reply, result);
  return reply.set("disparity", result.disparity.data)
      .set("occluded", result.occluded.data)
      .set("width", result.disparity.width)
      .set("height", result.disparity.height)
      .set("pair", describe(result.pair))
      .set("minDisparity", result.range.min)
      .set("maxDisparity", result.range.max);
}

Reply depth(const Request& request, const ProgressCallback&) {
  StereoRig rig{request["fx"].as<double>(), request["baseline"].as<double>()};
  request["disparityOffset"].readInto(rig.disparityOffset);
  const Plane<float> metres = toDepth(request["result"].plane<float>(), rig);
  return Reply().set("data", metres.data).set("width", metres.width).set("height", metres.height);
}

Reply points(const Request& request, const ProgressCallback&) {
  CameraOptions camera;
  request["fx"].readInto(camera.fx);
  request["fy"].readInto(camera.fy);
  request["cx"].readInto(camera.cx);
  request["cy"].readInto(camera.cy);
  request["depthScale"].readInto(camera.depthScale);
  const Photo color = request["color"] ? request["color"].image() : Photo();
  const auto project = [&]<typename T>(const Plane<T>& plane) {
    return toPointCloud({std::span<const T>(plane.data), plane.width, plane.height}, camera,
                        request["color"] ? std::optional<ImageView>(color) : std::nullopt);
  };
  const Request given = request["depth"];
  const PointCloud cloud =
      given["data"].holds<float>() ? project(given.plane<float>()) : project(given.plane<uint16_t>());
  Reply reply = Reply().set("positions", cloud.positions);
  return request["color"] ? reply.set("colors", cloud.colors) : reply;
}

}  // namespace

EMSCRIPTEN_BINDINGS(stereo) {
  expose<limits>("stereoLimits");
  expose<match>("stereo");
  expose<depth>("toDepth");
  expose<points>("toPointCloud");
}

}  // namespace histocut::wasm
