#include "histocut/editor/editor.hpp"

#include <algorithm>
#include <utility>

#include "histocut/core/error.hpp"
#include "histocut/cutout/automatic.hpp"
#include "histocut/editor/correction.hpp"
#include "histocut/editor/plane_edit.hpp"
#include "histocut/published/published.hpp"

namespace histocut {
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

/// The part of the marks that a stroke can reach, with only the stroke on it.
Patch rasterise(const Stroke& stroke, const Rect& image) {
  const Rect area = strokeBounds(stroke, image);
  Patch patch{Plane<uint8_t>(area.width(), area.height()), area};
  paintStroke(patch.values, stroke, area.left, area.top);
  return patch;
}

}  // namespace

struct Editor::State {
  /// What an operation changed, and the state that it led to.
  struct Step {
    PlaneEdit mask;
    PlaneEdit marks;
    std::optional<Rect> box;
    bool hasObject = false;  ///< Something has said what the object is, so strokes are corrections.
    Convergence outcome;
  };

  State(Image photo, Evidence given, const EditorOptions& settings, Team& team)
      : image(std::move(photo)),
        evidence(std::move(given)),
        options(weightsOf(settings)),
        pyramid(image, team),
        mask(image.width, image.height),
        startsFromMask(settings.mask) {
    if (evidence.marks.data.empty()) evidence.marks = Plane<uint8_t>(image.width, image.height);
    evidence.copyPrior();
    const Progress progress(settings.onProgress);
    progress.report(0);
    Step first{.mask = {}, .marks = {}, .box = evidence.box, .outcome = {}};
    first.hasObject =
        settings.mask || evidence.box || evidence.prior || (marksPresent(evidence.marks) & objectMark) != 0;
    if (settings.mask) startFrom(*settings.mask, team, progress);
    if (first.hasObject && !settings.mask) {
      CutoutResult result = cutAfresh(team, progress.part(0, 0.99));
      mask = std::move(result.mask);
      first.outcome = std::move(result);
    } else {
      first.outcome = describeMask(team);
    }
    history.push_back(std::move(first));
    progress.report(1);
  }

  std::optional<region::Region> correction(const Patch& stroke, uint8_t label, Team& team,
                                           const Progress& progress) const {
    const LabelMarks marks(evidence.marks);
    return correct({pyramid, marks, objectMark, evidence.box}, mask, stroke, label,
                   region::Weights().with(options), team, progress);
  }

  /// Takes the mask, clips it to the box, and applies the marks to it as two corrections.
  void startFrom(const MaskView& start, Team& team, const Progress& progress) {
    const Rect box = evidence.box.value_or(mask.bounds());
    for (int y = box.top; y < box.bottom; ++y) {
      std::transform(&start(box.left, y), &start(box.left, y) + box.width(), &mask(box.left, y),
                     [](uint8_t side) { return side == 0 ? 0 : 255; });
    }
    for (const uint8_t label : {backgroundMark, objectMark}) {
      const Patch marked{whereMarked(evidence.marks, label), mask.bounds()};
      if (const auto part = correction(marked, label, team, progress.part(0.4 * (label - 1), 0.4 * label)))
        mask.paste(part->mask, part->area.left, part->area.top);
    }
  }

  CutoutResult cutAfresh(Team& team, const Progress& progress) const {
    requireEnough(evidence, options.method);
    return options.method == CutoutMethod::Auto ? automaticCut(pyramid, evidence, options, team, progress)
                                                : publishedCut(image, evidence, options, progress);
  }

  Convergence describeMask(Team& team) const {
    const Energy energy = options.method == CutoutMethod::Auto
                              ? automaticEnergy(pyramid, mask, evidence, options, team)
                              : publishedEnergy(image, mask, evidence, options);
    return {energy, Stop::Converged, {energy.total()}};
  }

  /// Moves the mask, the marks and the box across a step, in either direction.
  void toggle(const Step& step, const std::optional<Rect>& box) noexcept {
    step.mask.toggle(mask);
    step.marks.toggle(evidence.marks);
    evidence.box = box;
  }

  /// Applies the step's marks and box, then the mask that follows from them; or, if that throws, nothing.
  /// Without `stroke` the mask is cut afresh.
  EditResult perform(Step step, const Patch* stroke, uint8_t label, const ProgressCallback& onProgress) {
    const Progress progress(onProgress);
    progress.report(0);
    Team team(options.threads);
    if (history.capacity() == history.size()) history.reserve(2 * history.size());
    toggle(step, step.box);
    try {
      if (stroke != nullptr) {
        step.outcome = history[current].outcome;
        if (auto part = correction(*stroke, label, team, progress.part(0, 0.99))) {
          step.mask = PlaneEdit(mask, part->mask, part->area.left, part->area.top);
          step.mask.toggle(mask);
          step.outcome =
              options.method == CutoutMethod::Auto ? Convergence(std::move(*part)) : describeMask(team);
        }
      } else {
        CutoutResult result = cutAfresh(team, progress.part(0, 0.99));
        step.mask = PlaneEdit(mask, result.mask, 0, 0);
        step.mask.toggle(mask);
        step.outcome = std::move(result);
      }
      progress.report(1);
    } catch (...) {
      toggle(step, history[current].box);
      throw;
    }
    history.resize(++current);
    history.push_back(std::move(step));
    return {history.back().outcome, history.back().mask.bounds()};
  }

  /// Goes to the step before or after the current one.
  EditResult moveTo(size_t target) {
    const Step& crossed = history[std::max(current, target)];
    EditResult result{history[target].outcome, {}};
    if (target == current) return result;
    toggle(crossed, history[target].box);
    current = target;
    result.changed = crossed.mask.bounds();
    return result;
  }

  Image image;
  Evidence evidence;
  CutoutOptions options;
  Pyramid pyramid;
  Mask mask;
  bool startsFromMask;
  std::vector<Step> history;
  size_t current = 0;
};

Editor::Editor(Image image, const EditorOptions& options) {
  Evidence evidence = readEvidence(image, options);
  if (options.mask) requireMask(*options.mask, image);
  Team team(options.threads);
  state_ = std::make_unique<State>(std::move(image), std::move(evidence), options, team);
}

Editor::Editor(Editor&&) noexcept = default;
Editor& Editor::operator=(Editor&&) noexcept = default;
Editor::~Editor() = default;

EditResult Editor::setBox(const Box& box, const ProgressCallback& onProgress) {
  State::Step step;
  step.box = readBox(box, state_->mask.bounds());
  step.hasObject = true;
  return state_->perform(std::move(step), nullptr, unmarked, onProgress);
}

EditResult Editor::select(const std::optional<Point>& tap, const ProgressCallback& onProgress) {
  const Plane<uint8_t>& present = state_->evidence.marks;
  Plane<uint8_t> marks(present.width, present.height);
  if (tap) {
    if (!(tap->x >= 0 && tap->x < marks.width && tap->y >= 0 && tap->y < marks.height))
      failInvalid({"the point [", tap->x, ", ", tap->y, "] lies outside the ", marks.width, "×", marks.height,
                   " image"});
    paintStroke(marks, {objectMark, 0, {*tap}});
  }
  State::Step step;
  step.marks = PlaneEdit(present, marks, 0, 0);
  step.hasObject = true;
  return state_->perform(std::move(step), nullptr, unmarked, onProgress);
}

EditResult Editor::addStroke(const Stroke& stroke, const ProgressCallback& onProgress) {
  requireStroke("stroke", stroke, objectMark);
  const Patch painted = rasterise(stroke, state_->mask.bounds());
  Plane<uint8_t> marks = state_->evidence.marks.crop(painted.area);
  paintStroke(marks, stroke, painted.area.left, painted.area.top);

  const State::Step& last = state_->history[state_->current];
  State::Step step;
  step.marks = PlaneEdit(state_->evidence.marks, marks, painted.area.left, painted.area.top);
  step.box = last.box;
  step.hasObject = last.hasObject || (stroke.label == objectMark && !step.marks.bounds().empty());
  // A published method returns the minimum of its energy, which a local correction would not be.
  const bool resolves = state_->options.method != CutoutMethod::Auto && !state_->startsFromMask;
  const bool afresh = step.hasObject && (!last.hasObject || resolves);
  return state_->perform(std::move(step), afresh ? nullptr : &painted, static_cast<uint8_t>(stroke.label),
                         onProgress);
}

EditResult Editor::undo() {
  return state_->moveTo(state_->current - (canUndo() ? 1 : 0));
}

EditResult Editor::redo() {
  return state_->moveTo(state_->current + (canRedo() ? 1 : 0));
}

const Mask& Editor::mask() const {
  return state_->mask;
}

bool Editor::canUndo() const {
  return state_->current > 0;
}

bool Editor::canRedo() const {
  return state_->current + 1 < state_->history.size();
}

}  // namespace histocut
