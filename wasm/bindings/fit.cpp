#include "bridge/bridge.hpp"
#include "bridge/lists.hpp"
#include "histocut/fit/homographies.hpp"
#include "histocut/fit/planes.hpp"
#include "histocut/geometry/registered_color.hpp"

namespace histocut::wasm {
namespace {

Reply limits(const Request&, const ProgressCallback&) {
  return Reply()
      .set("depthPixels", maxDepthPixels)
      .set("colorPixels", detail::maxColorPixels)
      .set("matches", maxMatches)
      .set("viewPixels", maxViewPixels);
}

template <typename Options>
Options readSharedOptions(const Request& request, const ProgressCallback& onProgress) {
  Options options{.onProgress = onProgress};
  request["noise"].readInto(options.noise);
  request["smoothness"].readInto(options.smoothness);
  request["outlierCost"].readInto(options.outlierCost);
  request["labelCost"].readInto(options.labelCost);
  request["histogramWeight"].readInto(options.histogramWeight);
  request["bins"].readInto(options.bins);
  request["maxIterations"].readInto(options.maxIterations);
  if (const Request seed = request["seed"]) options.seed = seed.as<int32_t>();
  return options;
}

/// Copies an image that may be absent into `pixels`, and gives a view of that.
std::optional<ImageView> readOptionalImage(const Request& request, Photo& pixels) {
  if (!request) return std::nullopt;
  pixels = request.image();
  return pixels;
}

template <typename T>
PlanesResult fitPlanesIn(const Plane<T>& depth, const PlaneOptions& options) {
  return fitPlanes({std::span<const T>(depth.data), depth.width, depth.height}, options);
}

Reply planes(const Request& request, const ProgressCallback& onProgress) {
  auto options = readSharedOptions<PlaneOptions>(request, onProgress);
  request["fx"].readInto(options.camera.fx);
  request["fy"].readInto(options.camera.fy);
  request["cx"].readInto(options.camera.cx);
  request["cy"].readInto(options.camera.cy);
  request["depthScale"].readInto(options.camera.depthScale);
  Photo color;
  options.color = readOptionalImage(request["color"], color);
  const Request depth = request["depth"];
  const PlanesResult result = depth["data"].holds<float>() ? fitPlanesIn(depth.plane<float>(), options)
                                                           : fitPlanesIn(depth.plane<uint16_t>(), options);
  Reply list = Reply::list();
  for (const auto& [normal, offset, pixels, rms] : result.planes) {
    list.push(Reply()
                  .set("normal", listOf(std::array{normal.x, normal.y, normal.z}))
                  .set("offset", offset)
                  .set("pixels", pixels)
                  .set("rms", rms));
  }
  const auto [fx, fy, cx, cy] = result.intrinsics;
  return Reply(result)
      .set("labels", result.labels.data)
      .set("regions", result.regions.data)
      .set("width", result.labels.width)
      .set("height", result.labels.height)
      .set("planes", list)
      .set("noise", result.noise)
      .set("intrinsics", Reply().set("fx", fx).set("fy", fy).set("cx", cx).set("cy", cy));
}

Reply homographies(const Request& request, const ProgressCallback& onProgress) {
  auto options = readSharedOptions<HomographyOptions>(request, onProgress);
  Photo left;
  Photo right;
  options.left = readOptionalImage(request["left"], left);
  options.right = readOptionalImage(request["right"], right);
  const HomographiesResult result = fitHomographies(request["matches"].array<double>(), options);
  Reply list = Reply::list();
  for (const Homography& homography : result.homographies) list.push(listOf(homography.h));
  Reply reply = Reply(result).set("labels", result.labels).set("homographies", list);
  if (options.left) {
    reply.set("pixelLabels", result.pixelLabels.data).set("width", left.width).set("height", left.height);
  }
  return reply;
}

}  // namespace

EMSCRIPTEN_BINDINGS(fit) {
  expose<limits>("fitLimits");
  expose<planes>("fitPlanes");
  expose<homographies>("fitHomographies");
}

}  // namespace histocut::wasm
