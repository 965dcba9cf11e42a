#include "histocut/matte/matte.hpp"

#include "bridge/bridge.hpp"

namespace histocut::wasm {
namespace {

Reply limits(const Request&, const ProgressCallback&) {
  return Reply().set("pixels", maxMattePixels);
}

Reply soften(const Request& request, const ProgressCallback& onProgress) {
  const auto planeOrNone = [](const Request& given) { return given ? given.plane<uint8_t>() : Mask(); };
  const Photo image = request["image"].image();
  return matte(image, {.mask = planeOrNone(request["mask"]),
                       .trimap = planeOrNone(request["trimap"]),
                       .marks = request["marks"].marks(image),
                       .strokes = request["strokes"].strokes(),
                       .onProgress = onProgress});
}

}  // namespace

EMSCRIPTEN_BINDINGS(matte) {
  expose<limits>("matteLimits");
  expose<soften>("matte");
}

}  // namespace histocut::wasm
