#include "histocut/matte/matte.hpp"

#include "bridge/bridge.hpp"

namespace histocut::wasm {
namespace {

Reply limits(const Request&, const ProgressCallback&) {
  return Reply().set("pixels", maxMattePixels);
}

Reply soften(const Request& request, const ProgressCallback& onProgress) {
  const auto planeOrNone = [](const Request& given) { return given ? given.plane<uint8_t>() : Mask(); };
  const Matte result = matte(request["image"].image(), {.mask = planeOrNone(request["mask"]),
                                                        .trimap = planeOrNone(request["trimap"]),
                                                        .onProgress = onProgress});
  return Reply().set("alpha", result.alpha.data).set("pixels", result.image.data);
}

}  // namespace

EMSCRIPTEN_BINDINGS(matte) {
  expose<limits>("matteLimits");
  expose<soften>("matte");
}

}  // namespace histocut::wasm
