// Emscripten writes JavaScript for just the imports that a module has. This module is not shipped: it uses
// all of the bridge, so that its JavaScript serves the others. The build fails on a module that needs more.
#include <cstdlib>

#include "bridge/bridge.hpp"
#include "histocut/core/threads.hpp"

namespace histocut::wasm {
namespace {

Reply useEverything(const Request& request, const ProgressCallback& onProgress) {
  Stop choice = Stop::Exact;
  request.readInto(choice, {""});
  onProgress(static_cast<double>(request.strokes().size()));
  if (request.holds<float>()) std::abort();
  return Reply(Convergence{}).push(request.marks(request.image())).push(true).push(Reply::null());
}

/// The build reads these, as it does each feature's limits.
Reply threadLimits(const Request&, const ProgressCallback&) {
  return Reply().set("most", detail::threads::limit).set("byDefault", detail::threads::defaultLimit);
}

}  // namespace

EMSCRIPTEN_BINDINGS(glue) {
  expose<threadLimits>("threadsLimits");
  expose<useEverything>("useEverything");
}

}  // namespace histocut::wasm
