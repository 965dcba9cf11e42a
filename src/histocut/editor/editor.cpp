// The wasm compiles this file for size.
#include "histocut/editor/editor.hpp"

#include <algorithm>
#include <utility>

#include "histocut/core/error.hpp"
#include "histocut/cutout/automatic.hpp"
#include "histocut/editor/workbench.hpp"
#include "histocut/published/published.hpp"

#include "histocut/image/marks.hpp"

namespace histocut {

using namespace detail;

namespace {

using Job = Workbench::Job;
constexpr uint8_t object = 255;

uint8_t sideOf(int mark) {
  return mark == objectMark ? object : 0;
}

std::unique_ptr<Workbench> openBench(Image image, const EditorOptions& options) {
  CheckedInput input = checkInput(image, options);
  input.marks = {};
  if (options.mask) requireMask(*options.mask, image);
  if (options.saved && (options.mask || options.box || !options.marks.empty() || !options.strokes.empty()))
    failInvalid({"saved work has its own first state; give no mask, box, marks or strokes with it"});
  return std::make_unique<Workbench>(std::move(image), options, std::move(input), EditorKind::Cutout,
                                     options.saved);
}

/// The box, the marks and the prior, as `cutout` would get them.
CheckedInput inputOf(const Workbench& bench, const LabelMarks& marks, const EditorState& state) {
  CheckedInput input{
      .box = bench.hints(marks, object).box, .marks = {}, .prior = bench.prior(), .priorValues = {}};
  if (state.method != CutoutMethod::Auto || !marks.runs().empty())
    input.marks = marks.seenBy(object, {0, bench.labels().bounds()});
  return input;
}

CutoutOptions optionsOf(const Workbench& bench, const EditorState& state) {
  requireSize("image", bench.image().width, bench.image().height, maxCutoutPixels(state.method));
  CutoutOptions options = bench.options();
  options.method = state.method;
  return options;
}

Convergence cutAfresh(Workbench& bench, const LabelMarks& marks, const Job& job) {
  const CutoutOptions options = optionsOf(bench, job.state);
  const CheckedInput input = inputOf(bench, marks, job.state);
  requireEnough(input, options.method);
  CutoutResult result = options.method == CutoutMethod::Auto
                            ? automaticCut(bench.pyramid(), input, options, job.team, job.progress)
                            : publishedCut(bench.image(), input, options, job.team, job.progress);
  bench.history().write(Layer::Labels, {std::move(result.mask), bench.labels().bounds()});
  job.state.hasObject = true;
  return Convergence(std::move(result));
}

/// Level lines through the background, which keep well away from the object.
Patch hatchingAround(const Mask& mask) {
  const int gap = 1 + std::max(mask.width, mask.height) / 25;
  Patch lines{Mask(mask.width, mask.height), mask.bounds()};
  for (int y = gap / 2; y < mask.height; y += 2 * gap) {
    for (int x = 0; x < mask.width; x += gap) {
      const Rect dash = Rect{x, y, x + gap, y + 1 + gap / 8}.intersection(mask.bounds());
      if (boundsOf(mask.crop(dash.grown(gap / 2).intersection(mask.bounds()))).empty())
        lines.values.fill(dash, 255);
    }
  }
  return lines;
}

/// The published methods need to see some background. If they see none, `auto` finds them a box, and marks
/// too if the box leaves little outside.
Convergence cutWithAnyMethod(Workbench& bench, const LabelMarks& marks, const Job& job) {
  const CheckedInput input = inputOf(bench, marks, job.state);
  if (isEnough(input, optionsOf(bench, job.state).method)) return cutAfresh(bench, marks, job);
  const Mask found = automaticCut(bench.pyramid(), input, {}, job.team, {}).mask;
  const Rect bounds = boundsOf(found);
  const Rect box = bounds.empty() ? found.bounds() : region::framed(bounds, 0.05, found.bounds());
  job.state.boxes = {{object, box}};
  if (4 * box.area() < 3 * found.bounds().area()) return cutAfresh(bench, marks, job);
  // A pinned pixel is a mark of the label that it has.
  bench.history().write(Layer::Labels, {found, found.bounds()});
  bench.paint(hatchingAround(found), 0);
  return cutAfresh(bench, bench.marks(), job);
}

/// A published method reports the energy of the whole mask, and `auto` that of the part that it solved.
Convergence correct(Workbench& bench, const Patch& brushed, int mark, const Job& job) {
  const LabelMarks marks = bench.pin(brushed, sideOf(mark));
  Convergence outcome = bench.correct(marks, brushed, sideOf(mark), job);
  if (job.state.method == CutoutMethod::Auto) return outcome;
  const Energy energy = publishedEnergy(bench.image(), bench.labels(), inputOf(bench, marks, job.state),
                                        optionsOf(bench, job.state));
  return {energy, Stop::Converged, {energy.total()}};
}

Convergence start(Workbench& bench, const EditorOptions& options, const Job& job) {
  const CheckedInput given = checkInput(bench.image(), options);
  const Rect image = bench.labels().bounds();
  job.state.method = options.method;
  job.state.hasObject = job.state.startsFromMask = options.mask.has_value();
  if (given.box) job.state.boxes = {{object, *given.box}};
  const Rect kept = given.box.value_or(image);
  if (options.mask) bench.fill(Layer::Labels, {{*options.mask, kept}, kept}, object);

  Convergence outcome;
  const uint8_t present = marksPresent(given.marks);
  for (const uint8_t mark : {backgroundMark, objectMark}) {
    if ((present & mark) == 0) continue;
    const Patch marked{whereMarked(given.marks, mark), image};
    const Progress half = job.progress.part(0.5 * (mark - 1), 0.5 * mark);
    if (options.mask) outcome = correct(bench, marked, mark, {job.state, job.team, half});
    if (!options.mask) bench.paint(marked, sideOf(mark));
  }
  if (options.mask) return outcome;
  if (options.subject) return cutWithAnyMethod(bench, bench.marks(), job);
  const bool saysWhat = given.box || given.prior || (present & objectMark) != 0;
  return saysWhat ? cutAfresh(bench, bench.marks(), job) : outcome;
}

}  // namespace

Editor::Editor(Image image, const EditorOptions& options) : Editing(openBench(std::move(image), options)) {
  if (options.saved) return;
  bench().perform(options.onProgress, [&](const Job& job) { return start(bench(), options, job); });
}

EditResult Editor::setBox(const Box& box, const ProgressCallback& onProgress) {
  const Rect area = pixelsOfBox(box, mask().bounds());
  return bench().perform(onProgress, [&](const Job& job) {
    job.state.boxes = {{object, area}};
    if (const Rect tap = std::exchange(job.state.tap, {}); !tap.empty())
      bench().history().write(Layer::Pins, {Mask(1, 1), tap});
    return cutAfresh(bench(), bench().marks(), job);
  });
}

EditResult Editor::select(const std::optional<Point>& tap, const ProgressCallback& onProgress) {
  const auto [width, height] = std::pair(mask().width, mask().height);
  if (tap && !(tap->x >= 0 && tap->x < width && tap->y >= 0 && tap->y < height))
    failInvalid({"the point [", tap->x, ", ", tap->y, "] lies outside the ", width, "×", height, " image"});
  return bench().perform(onProgress, [&](const Job& job) {
    const Rect pinned = boundsOf(bench().history().plane(Layer::Pins));
    bench().history().write(Layer::Pins, {Mask(pinned.width(), pinned.height()), pinned});
    job.state.boxes.clear();
    job.state.tap = {};
    if (!tap) return cutWithAnyMethod(bench(), {}, job);
    const auto [x, y] = std::pair(static_cast<int>(tap->x), static_cast<int>(tap->y));
    job.state.tap = {x, y, x + 1, y + 1};
    return cutWithAnyMethod(bench(), bench().pin({Mask(1, 1, 255), job.state.tap}, object), job);
  });
}

EditResult Editor::setMethod(CutoutMethod method, const ProgressCallback& onProgress) {
  return bench().perform(onProgress, [&](const Job& job) {
    job.state.method = method;
    job.state.startsFromMask = false;
    return cutWithAnyMethod(bench(), bench().marks(), job);
  });
}

EditResult Editor::addStroke(const Stroke& stroke, const ProgressCallback& onProgress) {
  requireCutoutStroke("stroke", stroke, hairMark);
  const Patch brushed = bench().brush(stroke);
  return bench().perform(onProgress, [&](const Job& job) {
    if (stroke.label == hairMark) {
      bench().fill(Layer::Pins, brushed, hairPin);
      return Convergence();
    }
    // A published method returns the minimum of its energy, which a local correction would not be.
    const bool afresh = job.state.hasObject
                            ? job.state.method != CutoutMethod::Auto && !job.state.startsFromMask
                            : stroke.label == objectMark && !boundsOf(brushed.values).empty();
    return afresh ? cutAfresh(bench(), bench().pin(brushed, sideOf(stroke.label)), job)
                  : correct(bench(), brushed, stroke.label, job);
  });
}

EditResult Editor::paint(const Stroke& stroke) {
  requireCutoutStroke("stroke", stroke, objectMark);
  return bench().perform({}, [&](const Job& job) {
    bench().paint(bench().brush(stroke), sideOf(stroke.label));
    job.state.hasObject |= stroke.label == objectMark;
    return Convergence();
  });
}

std::vector<LabelledRun> Editor::markRuns() const {
  std::vector<LabelledRun> runs;
  for (const auto& [run, pin] : findEqualRuns(bench().history().plane(Layer::Pins))) {
    const size_t first = runs.size();
    splitByValue(mask(), run, runs);
    for (auto& [part, value] : std::span(runs).subspan(first))
      value = pin != firmPin ? hairMark : value != 0 ? objectMark : backgroundMark;
  }
  return runs;
}

Matte Editor::matte(const ProgressCallback& onProgress) const {
  const std::vector<LabelledRun> runs = markRuns();
  Plane<uint8_t> marks = runs.empty() ? Mask() : Mask(mask().width, mask().height);
  for (const auto& [run, value] : runs) marks.fill(run.bounds(), value);
  return histocut::matte(
      bench().image(),
      {.mask = mask(), .marks = marks.data, .threads = bench().options().threads, .onProgress = onProgress});
}

}  // namespace histocut
