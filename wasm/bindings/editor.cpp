#include <algorithm>
#include <array>
#include <memory>
#include <utility>
#include <vector>

#include "bridge/cut_options.hpp"

#include "histocut/image/runs.hpp"

namespace histocut::wasm {
namespace {

struct OpenEditor {
  int number;  ///< The TypeScript gives it.
  std::unique_ptr<Editing> editor;
};
std::vector<OpenEditor> editors;

auto findEditor(const Request& request) {
  return std::ranges::find(editors, request["editor"].as<int>(), &OpenEditor::number);
}

Reply closeEditor(const Request& request, const ProgressCallback&) {
  if (const auto found = findEditor(request); found != editors.end()) editors.erase(found);
  return Reply::null();
}

Reply holdsState(const Request&, const ProgressCallback&) {
  return !editors.empty();
}

void readKind(const Request& name, EditorKind& kind) {
  name.readInto(kind, {"cutout", "labels"});
}

std::optional<SavedWork> readSaved(const Request& given) {
  if (!given) return {};
  SavedWork saved{.width = given["width"].as<int>(),
                  .height = given["height"].as<int>(),
                  .steps = {},
                  .position = given["position"].as<int>(),
                  .checksum = given["checksum"].as<uint32_t>()};
  readKind(given["kind"], saved.kind);
  const Request steps = given["steps"];
  for (size_t i = 0; i < steps.length(); ++i) saved.steps.push_back(steps.at(i).text());
  return saved;
}

template <typename Made, typename Given>
std::unique_ptr<Editing> make(const Request& setup, const ProgressCallback& onProgress) {
  Given problem(setup, onProgress);
  problem.options.saved = readSaved(setup["saved"]);
  const ImageView& view = problem.image;
  Image image{{view.data.begin(), view.data.end()}, view.width, view.height, view.channels};
  problem.image = {};
  return std::make_unique<Made>(std::move(image), problem.options);
}

Editing& open(const Request& request, const ProgressCallback& onProgress) {
  closeEditor(request, onProgress);
  EditorKind kind{};
  readKind(request["setup"]["kind"], kind);
  const auto maker =
      kind == EditorKind::Cutout ? make<Editor, CutoutProblem> : make<LabelEditor, SegmentProblem>;
  editors.push_back({request["editor"].as<int>(), maker(request["setup"], onProgress)});
  return *editors.back().editor;
}

EditResult applyToCutout(Editor& editor, const Request& edit, const ProgressCallback& onProgress) {
  if (const Request box = edit["box"]) return editor.setBox(readBox(box), onProgress);
  if (const Request tap = edit["tap"]) return editor.select(tap.points()[0], onProgress);
  if (edit["subject"]) return editor.select({}, onProgress);
  CutoutMethod method{};
  readMethod(edit["method"], method);
  return editor.setMethod(method, onProgress);
}

EditResult applyToLabels(LabelEditor& editor, const Request& edit, const ProgressCallback& onProgress) {
  if (const Request box = edit["box"]) return editor.addBox(readLabelledBox(box), onProgress);
  if (const Request label = edit["remove"]) return editor.removeLabel(label.as<int>());
  if (const Request name = edit["name"]) return editor.setName(edit["label"].as<int>(), name.text());
  return editor.clear();
}

EditResult apply(Editing& editor, const Request& edit, const ProgressCallback& onProgress) {
  if (const Request stroke = edit["stroke"]) return editor.addStroke(stroke.stroke(), onProgress);
  if (const Request stroke = edit["paint"]) return editor.paint(stroke.stroke());
  if (edit["undo"]) return editor.undo();
  if (edit["redo"]) return editor.redo();
  return editor.save().kind == EditorKind::Cutout
             ? applyToCutout(static_cast<Editor&>(editor), edit, onProgress)
             : applyToLabels(static_cast<LabelEditor&>(editor), edit, onProgress);
}

Reply stateOf(const Editing& editor) {
  static constexpr std::array methods{"auto", "onecut", "grabcut", "ftr"};
  const EditorState& state = editor.state();
  Reply boxes = Reply::list();
  for (const auto& [label, area] : state.boxes) boxes.push(boxOf(area).set("label", label));
  Reply names = Reply::list();
  for (const auto& [label, name] : state.names) names.push(Reply::list().push(label).push(name.c_str()));
  std::vector<int32_t> runs;
  for (const auto& [run, label] : editor.markRuns())
    runs.insert(runs.end(), {run.y, run.left, run.right, label});
  return Reply()
      .set("method", methods[static_cast<size_t>(state.method)])
      .set("background", state.background.value_or(0))
      .set("boxes", boxes)
      .set("names", names)
      .set("markRuns", runs);
}

/// `patch` is the pixels inside `changed`, and `step` the last step that is not undone.
Reply describe(const Editing& editor, const EditResult& result) {
  const SavedWork& saved = editor.save();
  return Reply()
      .set("result", Reply(result).set("changed", boxOf(result.changed)))
      .set("patch", editor.pixels().crop(result.changed).data)
      .set("state", stateOf(editor))
      .set("step", saved.steps[saved.position].c_str())
      .set("stepCount", saved.steps.size())
      .set("position", saved.position)
      .set("checksum", saved.checksum);
}

Reply openEditor(const Request& request, const ProgressCallback& onProgress) {
  const Editing& editor = open(request, onProgress);
  onProgress(1);
  return describe(editor, {editor.outcome(), detail::boundsOf(editor.pixels())});
}

/// Null if the editor is not here and the request has no `setup`.
Reply edit(const Request& request, const ProgressCallback& onProgress) {
  if (request["setup"]) open(request, onProgress);
  const auto found = findEditor(request);
  if (found == editors.end()) return Reply::null();
  Editing& editor = *found->editor;
  if (request["matte"]) return static_cast<Editor&>(editor).matte(onProgress);
  return describe(editor, apply(editor, request, onProgress));
}

}  // namespace

EMSCRIPTEN_BINDINGS(editor) {
  expose<openEditor>("openEditor");
  expose<closeEditor>("closeEditor");
  expose<holdsState>("holdsState");
  expose<edit>("edit");
}

}  // namespace histocut::wasm
