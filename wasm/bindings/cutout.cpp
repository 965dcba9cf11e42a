#include "histocut/cutout/cutout.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include "bridge/cut_options.hpp"
#include "histocut/editor/editor.hpp"

namespace histocut::wasm {
namespace {

/// Null if the area is empty.
Reply boxOf(const Rect& area) {
  if (area.empty()) return Reply::null();
  return Reply()
      .set("x", area.left)
      .set("y", area.top)
      .set("width", area.width())
      .set("height", area.height());
}

/// A request's image and options, with the arrays that the options point into.
struct Problem {
  Photo image;
  std::vector<uint8_t> marks;
  Plane<float> floatPrior;
  Plane<uint8_t> bytePrior;
  Mask mask;
  EditorOptions options;

  Problem(const Request& request, const ProgressCallback& onProgress)
      : image(request["image"].image()), marks(request["marks"].marks(image)) {
    if (const Request box = request["box"]) options.box = readBox(box);
    options.marks = marks;
    options.strokes = request["strokes"].strokes();
    if (const Request prior = request["prior"]) {
      if (prior["data"].holds<float>()) {
        floatPrior = prior.plane<float>();
        options.prior = floatPrior.view();
      } else {
        bytePrior = prior.plane<uint8_t>();
        if (prior["isMask"])
          std::ranges::replace_if(bytePrior.data, [](uint8_t side) { return side != 0; }, 255);
        options.prior = bytePrior.view();
      }
    }
    if (const Request given = request["mask"]) {
      mask = given.plane<uint8_t>();
      options.mask = mask.view();
    }
    request["method"].readInto(options.method, {"auto", "onecut", "grabcut", "ftr"});
    readCutWeights(request, options);
    options.onProgress = onProgress;
  }
  Problem(const Problem&) = delete;
  Problem& operator=(const Problem&) = delete;
};

Reply limits(const Request&, const ProgressCallback&) {
  return Reply()
      .set("auto", maxCutoutPixels(CutoutMethod::Auto))
      .set("onecut", maxCutoutPixels(CutoutMethod::OneCut))
      .set("grabcut", maxCutoutPixels(CutoutMethod::GrabCut))
      .set("ftr", maxCutoutPixels(CutoutMethod::Ftr));
}

Reply cut(const Request& request, const ProgressCallback& onProgress) {
  const Problem problem(request, onProgress);
  const CutoutResult result = cutout(problem.image, problem.options);
  Reply reply(result);
  if (result.confidence) reply.set("confidence", *result.confidence);
  return reply.set("bounds", boxOf(result.bounds))
      .set("mask", result.mask.data)
      .set("width", result.mask.width)
      .set("height", result.mask.height);
}

Reply evaluate(const Request& request, const ProgressCallback& onProgress) {
  const Problem problem(request, onProgress);
  return evaluateEnergy(problem.image, problem.mask, problem.options);
}

struct OpenEditor {
  int number;  ///< The TypeScript gives it.
  Editor editor;
};
std::vector<OpenEditor> editors;

auto findEditor(const Request& request) {
  return std::ranges::find(editors, request["editor"].as<int>(), &OpenEditor::number);
}

Reply closeEditor(const Request& request, const ProgressCallback&) {
  if (const auto found = findEditor(request); found != editors.end()) editors.erase(found);
  return Reply::null();
}

EditResult apply(Editor& editor, const Request& edit, const ProgressCallback& onProgress) {
  if (const Request box = edit["box"]) return editor.setBox(readBox(box), onProgress);
  if (const Request stroke = edit["stroke"]) return editor.addStroke(stroke.stroke(), onProgress);
  if (edit["subject"]) return editor.select({}, onProgress);
  if (const Request tap = edit["tap"])
    return editor.select(Point{tap.at(0).as<double>(), tap.at(1).as<double>()}, onProgress);
  return edit["undo"] ? editor.undo() : editor.redo();
}

/// Makes an editor from its `setup`, and replays its `history`.
Editor& build(const Request& request, const ProgressCallback& onProgress) {
  Problem problem(request["setup"], onProgress);
  const ImageView& view = problem.image;
  Image image{{view.data.begin(), view.data.end()}, view.width, view.height, view.channels};
  problem.image = {};
  Editor editor(std::move(image), problem.options);
  const Request history = request["history"];
  for (size_t i = 0; i < history.length(); ++i) apply(editor, history.at(i), onProgress);
  closeEditor(request, onProgress);
  editors.push_back({request["editor"].as<int>(), std::move(editor)});
  return editors.back().editor;
}

Reply openEditor(const Request& request, const ProgressCallback& onProgress) {
  Editor& editor = build(request, onProgress);
  // With nothing to undo, this only reports the first state.
  return Reply(editor.undo()).set("mask", editor.mask().data);
}

Reply holdsState(const Request&, const ProgressCallback&) {
  return !editors.empty();
}

/// Null if the editor is not here and the request has no `setup`. `patch` is the mask inside `changed`.
Reply edit(const Request& request, const ProgressCallback& onProgress) {
  if (request["setup"]) build(request, [&](double) { onProgress(0); });
  const auto found = findEditor(request);
  if (found == editors.end()) return Reply::null();
  const EditResult result = apply(found->editor, request, onProgress);
  return Reply(result)
      .set("changed", boxOf(result.changed))
      .set("patch", found->editor.mask().crop(result.changed).data);
}

}  // namespace

EMSCRIPTEN_BINDINGS(cutout) {
  expose<limits>("cutoutLimits");
  expose<cut>("cutout");
  expose<evaluate>("evaluateEnergy");
  expose<openEditor>("openEditor");
  expose<closeEditor>("closeEditor");
  expose<holdsState>("holdsState");
  expose<edit>("edit");
}

}  // namespace histocut::wasm
