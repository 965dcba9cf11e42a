// The wasm compiles this file for size.
#include "histocut/editor/workbench.hpp"

#include <algorithm>
#include <bitset>
#include <utility>

#include "histocut/editor/correction.hpp"

namespace histocut::detail {
namespace {

/// The options without their references to the caller's memory.
CutoutOptions weightsOf(CutoutOptions options) {
  options.box.reset();
  options.marks = {};
  options.strokes.clear();
  options.prior.reset();
  options.onProgress = nullptr;
  return options;
}

Pyramid pyramidOf(const Image& image, std::optional<int> threads) {
  Team team(threads);
  return {image, team};
}

/// The labels that occur where `where` is not 0.
std::bitset<256> labelsUnder(const Plane<uint8_t>& labels, const Patch& where) {
  std::bitset<256> found;
  for (const auto [y, left, right] : findRuns(where.values)) {
    for (int x = left; x < right; ++x) found.set(labels(where.area.left + x, where.area.top + y));
  }
  return found;
}

}  // namespace

Workbench::Workbench(Image image, const CutoutOptions& options, CheckedInput input, EditorKind kind,
                     const std::optional<SavedWork>& saved)
    : image_(std::move(image)),
      options_(weightsOf(options)),
      evidence_(std::move(input)),
      history_(saved ? History(kind, image_.view().bounds(), *saved) : History(kind, image_.view().bounds())),
      pyramid_(pyramidOf(image_, options.threads)) {
  evidence_.copyPrior();
}

EditResult Workbench::perform(const ProgressCallback& onProgress,
                              FunctionRef<Convergence(const Job&)> operation) {
  const Progress progress(onProgress);
  progress.report(0);
  Team team(options_.threads);
  return history_.record([&](EditorState& state) {
    Convergence outcome = operation({state, team, progress.part(0, 0.99)});
    progress.report(1);
    return outcome;
  });
}

Patch Workbench::brush(const Stroke& stroke) const {
  const Rect area = strokeBounds(stroke, labels().bounds());
  Patch brushed{Mask(area.width(), area.height()), area};
  paintStroke(brushed.values, {255, stroke.radius, stroke.points}, area.left, area.top);
  return brushed;
}

void Workbench::fill(Layer layer, const Patch& where, uint8_t value) {
  Patch patch{history_.plane(layer).crop(where.area), where.area};
  for (const Run& run : findRuns(where.values)) patch.values.fill(run.bounds(), value);
  history_.write(layer, patch);
}

void Workbench::paint(const Patch& brushed, uint8_t label) {
  fill(Layer::Pins, brushed, firmPin);
  fill(Layer::Labels, brushed, label);
}

LabelMarks Workbench::marks() const {
  std::vector<LabelledRun> runs;
  for (const auto& [run, pin] : findEqualRuns(history_.plane(Layer::Pins))) {
    if (pin == firmPin) splitByValue(labels(), run, runs);
  }
  return LabelMarks(std::move(runs));
}

LabelMarks Workbench::pin(const Patch& brushed, uint8_t label) {
  paint(brushed, label);
  LabelMarks all = marks();
  history_.takeBackWrite();
  return all;
}

region::Hints Workbench::hints(const LabelMarks& marks, uint8_t label) const {
  const std::vector<LabelledRect>& boxes = history_.state().boxes;
  region::Hints hints{pyramid_, marks, label};
  if (std::ranges::count(boxes, label, &LabelledRect::label) == 1)
    hints.box = std::ranges::find(boxes, label, &LabelledRect::label)->area;
  return hints;
}

Convergence Workbench::correct(const LabelMarks& marks, const Patch& brushed, uint8_t label, const Job& job) {
  // An object's stroke adds to that object. The background's takes from each object that it crosses.
  const uint8_t background = job.state.background.value_or(0);
  const bool adds = label != background;
  std::bitset<256> objects = adds ? std::bitset<256>().set(label) : labelsUnder(labels(), brushed);
  objects.reset(background).reset(0);

  Convergence outcome{region::noEnergy, Stop::Converged, {0}};
  const auto count = static_cast<double>(objects.count());
  for (int object = 1, done = 0; object < 256; ++object) {
    if (!objects[object]) continue;
    const Progress share = job.progress.part(done / count, (done + 1) / count);
    ++done;
    auto change = findCorrection(hints(marks, object), labels(), brushed, adds ? objectMark : backgroundMark,
                                 weights(), job.team, share);
    if (!change) continue;
    fill(Layer::Labels, {std::move(change->mask), change->area}, label);
    region::accumulate(outcome, *change);
  }
  fill(Layer::Labels, brushed, label);
  return outcome;
}

}  // namespace histocut::detail
