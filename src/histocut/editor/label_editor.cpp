// The wasm compiles this file for size.
#include "histocut/editor/label_editor.hpp"

#include <algorithm>
#include <utility>

#include "histocut/core/error.hpp"
#include "histocut/editor/workbench.hpp"
#include "histocut/segment/background.hpp"
#include "histocut/segment/checks.hpp"

#include "histocut/image/marks.hpp"

namespace histocut {

using namespace detail;

namespace {

using namespace region;
using Job = Workbench::Job;

bool hasHints(const SegmentOptions& options) {
  return !options.marks.empty() || !options.strokes.empty() || !options.boxes.empty();
}

std::unique_ptr<Workbench> openBench(Image image, const LabelEditorOptions& options) {
  const CutoutOptions weights = readSegmentWeights(image, options);
  if (options.labels) requireMask(*options.labels, image, "labels");
  if (options.saved && (options.labels || hasHints(options) || !options.names.empty()))
    failInvalid(
        {"saved work has its own first state; give no labels, names, boxes, marks or strokes with it"});
  if (options.labels && hasHints(options))
    failInvalid({"give either labels to start from, or boxes, marks and strokes to find them from"});
  return std::make_unique<Workbench>(std::move(image), weights, CheckedInput(), EditorKind::Labels,
                                     options.saved);
}

void name(EditorState& state, int label, std::string_view text) {
  requireInRange("label", label, 1, 255);
  const size_t first = text.find_first_not_of(" \t\r\n");
  if (first == std::string_view::npos) failInvalid({"the name of label ", label, " is blank"});
  text = text.substr(first, text.find_last_not_of(" \t\r\n") + 1 - first);
  if (std::ssize(text) > maxNameBytes)
    failInvalid({"the name of label ", label, " has ", text.size(), " bytes; the limit is ", maxNameBytes});
  for (const auto& [other, taken] : state.names) {
    if (other != label && taken == text) failInvalid({"label ", other, " is already named '", text, "'"});
  }
  state.names[label] = text;
}

Convergence start(Workbench& bench, const LabelEditorOptions& options, const Job& job) {
  const Rect image = bench.labels().bounds();
  for (const auto& [label, text] : options.names) name(job.state, label, text);
  job.state.background = options.background;
  if (options.labels) {
    job.state.background = options.background.value_or(0);
    bench.history().write(Layer::Labels, {{*options.labels, image}, image});
    return {};
  }
  if (!hasHints(options)) {
    const int background = options.background.value_or(0);
    if (background == 0) return {};
    bench.history().write(Layer::Labels, {Mask(image.width(), image.height(), background), image});
    return {};
  }
  SegmentOptions watched = options;
  watched.onProgress = [&](double fraction) { job.progress.report(fraction); };
  SegmentResult result = segment(bench.image(), watched);
  job.state.background = result.background;
  for (const auto& [label, box] : options.boxes)
    job.state.boxes.push_back({static_cast<uint8_t>(label), pixelsOfBox(box, image)});
  bench.history().write(Layer::Labels, {std::move(result.labels), image});
  bench.fill(Layer::Pins,
             {gatherMarks(image.width(), image.height(), options.marks, options.strokes, 255, ""), image},
             firmPin);
  return Convergence(std::move(result));
}

/// The object of the hints, as if its label had no pixels yet.
Region findObject(const Workbench& bench, const Hints& hints, const Mask* taken, const Job& job) {
  const Cue cue = findCue(hints, job.team, job.progress.part(0, 0.4));
  return cutOneOfMany(hints, cue, bench.weights(), taken, job.team, job.progress.part(0.4, 1));
}

uint8_t labelOf(const Stroke& stroke, const EditorState& state) {
  return stroke.label == 0 ? state.background.value_or(0) : stroke.label;
}

}  // namespace

LabelEditor::LabelEditor(Image image, const LabelEditorOptions& options)
    : Editing(openBench(std::move(image), options)) {
  if (options.saved) return;
  bench().perform(options.onProgress, [&](const Job& job) { return start(bench(), options, job); });
}

EditResult LabelEditor::addBox(const LabelledBox& box, const ProgressCallback& onProgress) {
  const Rect area = readLabelledBox("box", box, state().background, labels().bounds());
  const auto label = static_cast<uint8_t>(box.label);
  return bench().perform(onProgress, [&](const Job& job) {
    job.state.background = job.state.background.value_or(0);
    job.state.boxes.push_back({label, area});
    // Of two objects that claim a pixel, the smaller tends to be in front.
    const LabelMarks present(labels());
    Mask taken(labels().width, labels().height);
    for (const auto& [run, value] : present.runs()) {
      if (value != label && value != job.state.background && present.boundsOf(value).area() < area.area())
        taken.fill(run.bounds(), 255);
    }
    const LabelMarks marks = bench().marks().within(label, area);
    Region found = findObject(bench(), {bench().pyramid(), marks, label, area}, &taken, job);
    bench().fill(Layer::Labels, {std::move(found.mask), found.area}, label);
    return Convergence(std::move(found));
  });
}

EditResult LabelEditor::addStroke(const Stroke& stroke, const ProgressCallback& onProgress) {
  requireStroke("stroke", stroke, 0, 255);
  const Patch brushed = bench().brush(stroke);
  const uint8_t background = state().background.value_or(0);
  const uint8_t label = labelOf(stroke, state());
  return bench().perform(onProgress, [&](const Job& job) {
    const LabelMarks marks = bench().pin(brushed, label);
    const bool isNew =
        label != background && !marks.boundsOf(label).empty() && boundsOf(labels(), label).empty();
    if (!isNew) return bench().correct(marks, brushed, label, job);
    if (!job.state.background && surroundsSubject(bench().pyramid(), marks, label, job.team)) {
      job.state.background = label;
      bench().fill(Layer::Labels, {whereMarked(labels(), 0), labels().bounds()}, label);
      return bench().correct(marks, brushed, label, job);
    }
    Region found = findObject(bench(), {bench().pyramid(), marks, label}, nullptr, job);
    bench().fill(Layer::Labels, {std::move(found.mask), found.area}, label);
    bench().fill(Layer::Labels, brushed, label);
    return Convergence(std::move(found));
  });
}

EditResult LabelEditor::paint(const Stroke& stroke) {
  requireStroke("stroke", stroke, 0, 255);
  return bench().perform({}, [&](const Job&) {
    bench().paint(bench().brush(stroke), labelOf(stroke, state()));
    return Convergence();
  });
}

EditResult LabelEditor::removeLabel(int label) {
  requireInRange("label", label, 1, 255);
  return bench().perform({}, [&](const Job& job) {
    if (job.state.background == label) job.state.background = 0;
    const Rect area = boundsOf(labels(), label);
    const Patch region{whereMarked(labels().crop(area), label), area};
    bench().fill(Layer::Pins, region, 0);
    bench().fill(Layer::Labels, region, job.state.background.value_or(0));
    std::erase_if(job.state.boxes, [&](const LabelledRect& box) { return box.label == label; });
    job.state.names.erase(label);
    return Convergence();
  });
}

EditResult LabelEditor::clear() {
  return bench().perform({}, [&](const Job& job) {
    const Rect image = labels().bounds();
    bench().history().write(Layer::Pins, {Mask(image.width(), image.height()), image});
    bench().history().write(Layer::Labels,
                            {Mask(image.width(), image.height(), job.state.background.value_or(0)), image});
    job.state.boxes.clear();
    return Convergence();
  });
}

EditResult LabelEditor::setName(int label, std::string_view text) {
  return bench().perform({}, [&](const Job& job) {
    name(job.state, label, text);
    return Convergence();
  });
}

std::vector<LabelledRun> LabelEditor::markRuns() const {
  return bench().marks().runs();
}

}  // namespace histocut
