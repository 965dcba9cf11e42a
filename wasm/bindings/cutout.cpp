#include "histocut/cutout/cutout.hpp"

#include "bridge/cut_options.hpp"

namespace histocut::wasm {
namespace {

Reply limits(const Request&, const ProgressCallback&) {
  return Reply()
      .set("auto", maxCutoutPixels(CutoutMethod::Auto))
      .set("onecut", maxCutoutPixels(CutoutMethod::OneCut))
      .set("grabcut", maxCutoutPixels(CutoutMethod::GrabCut))
      .set("ftr", maxCutoutPixels(CutoutMethod::Ftr));
}

Reply cut(const Request& request, const ProgressCallback& onProgress) {
  const CutoutProblem problem(request, onProgress);
  const CutoutResult result = cutout(problem.image, problem.options);
  Reply reply(result);
  if (result.confidence) reply.set("confidence", *result.confidence);
  return reply.set("bounds", boxOf(result.bounds))
      .set("mask", result.mask.data)
      .set("width", result.mask.width)
      .set("height", result.mask.height);
}

Reply evaluate(const Request& request, const ProgressCallback& onProgress) {
  const CutoutProblem problem(request, onProgress);
  return evaluateEnergy(problem.image, problem.mask, problem.options);
}

}  // namespace

EMSCRIPTEN_BINDINGS(cutout) {
  expose<limits>("cutoutLimits");
  expose<cut>("cutout");
  expose<evaluate>("evaluateEnergy");
}

}  // namespace histocut::wasm
