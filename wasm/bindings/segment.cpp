#include "histocut/segment/segment.hpp"

#include "bridge/cut_options.hpp"

namespace histocut::wasm {
namespace {

Reply limits(const Request&, const ProgressCallback&) {
  return Reply().set("pixels", maxSegmentPixels);
}

Reply label(const Request& request, const ProgressCallback& onProgress) {
  const Photo image = request["image"].image();
  const std::vector<uint8_t> marks = request["marks"].marks(image);
  SegmentOptions options{.marks = marks, .strokes = request["strokes"].strokes(), .onProgress = onProgress};
  const Request boxes = request["boxes"];
  for (size_t i = 0; boxes && i < boxes.length(); ++i)
    options.boxes.push_back({boxes.at(i)["label"].as<int>(), readBox(boxes.at(i))});
  request["background"].readInto(options.background);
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
