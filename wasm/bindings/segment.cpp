#include "histocut/segment/segment.hpp"

#include "bridge/cut_options.hpp"

namespace histocut::wasm {
namespace {

Reply limits(const Request&, const ProgressCallback&) {
  return Reply().set("pixels", maxSegmentPixels);
}

Reply label(const Request& request, const ProgressCallback& onProgress) {
  const SegmentProblem problem(request, onProgress);
  const SegmentResult result = segment(problem.image, problem.options);
  return Reply(result)
      .set("labels", result.labels.data)
      .set("background", result.background)
      .set("width", result.labels.width)
      .set("height", result.labels.height);
}

}  // namespace

EMSCRIPTEN_BINDINGS(segment) {
  expose<limits>("segmentLimits");
  expose<label>("segment");
}

}  // namespace histocut::wasm
