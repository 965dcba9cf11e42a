#include "histocut/segment/segment.hpp"

#include "bridge/cut_weights.hpp"

namespace histocut::wasm {
namespace {

Reply limits(const Request&, const ProgressCallback&) {
  return Reply().set("pixels", maxSegmentPixels);
}

Reply label(const Request& request, const ProgressCallback& onProgress) {
  const Photo image = request["image"].image();
  const std::vector<uint8_t> marks = request["marks"].marks(image);
  SegmentOptions options{.marks = marks, .strokes = request["strokes"].strokes(), .onProgress = onProgress};
  readCutWeights(request, options);
  const SegmentResult result = segment(image, options);
  return Reply(result)
      .set("labels", result.labels.data)
      .set("width", image.width)
      .set("height", image.height);
}

}  // namespace

EMSCRIPTEN_BINDINGS(segment) {
  expose<limits>("segmentLimits");
  expose<label>("segment");
}

}  // namespace histocut::wasm
