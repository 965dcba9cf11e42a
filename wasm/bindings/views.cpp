#include "bridge/bridge.hpp"
#include "bridge/lists.hpp"
#include "histocut/fit/homographies.hpp"
#include "histocut/views/rectify.hpp"

namespace histocut::wasm {
namespace {

Reply limits(const Request&, const ProgressCallback&) {
  return Reply().set("matchPixels", maxViewPixels).set("rectifyPixels", maxRectifyPixels);
}

Reply match(const Request& request, const ProgressCallback& onProgress) {
  std::vector<float> values;
  for (const auto& [x1, y1, x2, y2] :
       matchFeatures(request["left"].image(), request["right"].image(), {.onProgress = onProgress})) {
    for (const double value : {x1, y1, x2, y2}) values.push_back(static_cast<float>(value));
  }
  return Reply().set("matches", values);
}

Reply describe(const Image& image) {
  return Reply().set("data", image.data).set("width", image.width).set("height", image.height);
}

Reply rectifyPair(const Request& request, const ProgressCallback& onProgress) {
  const RectifiedPair pair =
      rectify(request["left"].image(), request["right"].image(), {.onProgress = onProgress});
  return Reply()
      .set("left", describe(pair.left))
      .set("right", describe(pair.right))
      .set("homographies",
           Reply::list().push(listOf(pair.homographies[0].h)).push(listOf(pair.homographies[1].h)))
      .set("matches", pair.matches)
      .set("rowError", pair.rowError)
      .set("swapped", pair.swapped);
}

}  // namespace

EMSCRIPTEN_BINDINGS(views) {
  expose<limits>("viewsLimits");
  expose<match>("matchFeatures");
  expose<rectifyPair>("rectify");
}

}  // namespace histocut::wasm
