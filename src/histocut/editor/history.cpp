// The wasm compiles this file for size.
#include "histocut/editor/history.hpp"

#include <utility>

#include "histocut/core/error.hpp"

namespace histocut::detail {
namespace {

/// FNV-1a, of 32 bits.
constexpr uint32_t emptyHash = 2166136261;
uint32_t mix(uint32_t hash, uint32_t value) {
  return (hash ^ value) * 16777619;
}

uint32_t withStep(uint32_t hash, std::string_view step) {
  for (const uint8_t character : step) hash = mix(hash, character);
  return mix(hash, ',');
}

}  // namespace

History::History(EditorKind kind, const Rect& image)
    : planes_{Mask(image.width(), image.height()), Mask(image.width(), image.height())},
      saved_{.kind = kind, .width = image.width(), .height = image.height(), .steps = {}, .position = -1} {}

History::History(EditorKind kind, const Rect& image, SavedWork saved) : History(kind, image) {
  if (saved.kind != kind) {
    failInvalid({kind == EditorKind::Labels ? "the saved work is a cut-out; open it with the cut-out editor"
                                            : "the saved work has labels; open it with the label editor"});
  }
  if (saved.width != image.width() || saved.height != image.height()) {
    failInvalid({"the saved work is of a ", saved.width, "×", saved.height, " image, but this image is ",
                 image.width(), "×", image.height(), "; open it with the photo that it was made on"});
  }
  saved_ = std::move(saved);
  const uint32_t stated = saved_.checksum;
  for (const std::string& step : saved_.steps)
    hashes_.push_back(withStep(hashes_.empty() ? emptyHash : hashes_.back(), step));
  const bool hasPosition = saved_.position >= 0 && saved_.position < std::ssize(saved_.steps);
  if (hasPosition) seal();
  if (!hasPosition || saved_.checksum != stated)
    failInvalid({"the saved work is damaged: its steps and position do not match its checksum"});
  for (int i = 0; i < std::ssize(saved_.steps); ++i) {
    Step step = stepAt(i);
    if (i <= saved_.position) toggle(step);
    if (i == saved_.position) current_ = {std::move(step.state), std::move(step.outcome), {}};
  }
}

EditResult History::record(FunctionRef<Convergence(EditorState& state)> operation) {
  Step before = current_;
  EditResult result;
  const size_t kept = saved_.position + 1;
  std::string text;
  try {
    current_.outcome = operation(current_.state);
    result = {current_.outcome, {}};
    text = encode(current_);
    saved_.steps.reserve(kept + 1);
    hashes_.reserve(kept + 1);
  } catch (...) {
    toggle(current_);
    current_ = std::move(before);
    throw;
  }
  for (const auto& [layer, change] : std::exchange(current_.edits, {})) {
    if (layer == Layer::Labels) result.changed = result.changed.hull(change.bounds());
  }
  hashes_.resize(kept);
  hashes_.push_back(withStep(kept == 0 ? emptyHash : hashes_.back(), text));
  saved_.steps.resize(kept);
  saved_.steps.push_back(std::move(text));
  ++saved_.position;
  seal();
  return result;
}

void History::write(Layer layer, const Patch& patch) {
  current_.edits.push_back({layer, PlaneEdit(plane(layer), patch)});
  current_.edits.back().change.toggle(planes_[static_cast<size_t>(layer)]);
}

void History::takeBackWrite() noexcept {
  const auto& [layer, change] = current_.edits.back();
  change.toggle(planes_[static_cast<size_t>(layer)]);
  current_.edits.pop_back();
}

EditResult History::move(int direction) {
  const int target = saved_.position + direction;
  if (direction == 0 || target < 0 || target >= std::ssize(saved_.steps)) return {current_.outcome, {}};
  Step reached = stepAt(target);
  EditResult result{reached.outcome, {}};
  result.changed = direction > 0 ? toggle(reached) : toggle(stepAt(saved_.position));
  current_ = {std::move(reached.state), std::move(reached.outcome), {}};
  saved_.position = target;
  seal();
  return result;
}

Step History::stepAt(int position) const {
  return decodeStep(saved_.steps[position], planes_[0].bounds());
}

/// Returns the bounds of the labels that changed.
Rect History::toggle(const Step& step) noexcept {
  Rect changed;
  for (const auto& [layer, change] : step.edits) {
    change.toggle(planes_[static_cast<size_t>(layer)]);
    if (layer == Layer::Labels) changed = changed.hull(change.bounds());
  }
  return changed;
}

void History::seal() noexcept {
  saved_.checksum = hashes_.back();
  for (const int value : {static_cast<int>(saved_.kind), saved_.width, saved_.height, saved_.position})
    saved_.checksum = mix(saved_.checksum, value);
}

}  // namespace histocut::detail
