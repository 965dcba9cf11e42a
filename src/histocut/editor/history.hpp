#pragma once

#include <array>

#include "histocut/core/function_ref.hpp"
#include "histocut/editor/editing.hpp"
#include "histocut/editor/step.hpp"

namespace histocut::detail {

/// An editor's planes and state, and the steps that led to them. Steps are kept in their stored form alone.
class History {
 public:
  /// Blank planes, and no step yet.
  History(EditorKind kind, const Rect& image);
  /// Rejects work that is damaged, or is of another kind or size.
  History(EditorKind kind, const Rect& image, SavedWork saved);

  const Plane<uint8_t>& plane(Layer layer) const { return planes_[static_cast<size_t>(layer)]; }
  const EditorState& state() const { return current_.state; }
  const SavedWork& saved() const { return saved_; }

  /// Makes one step of what `operation` writes and does to the state. If it throws, nothing has changed.
  EditResult record(FunctionRef<Convergence(EditorState& state)> operation);
  /// These two are for an operation that is being recorded.
  void write(Layer layer, const Patch& patch);
  void takeBackWrite() noexcept;

  /// Undoes a step for −1, and redoes one for 1. Without such a step it only reports the present one.
  EditResult move(int direction);

 private:
  Step stepAt(int position) const;
  Rect toggle(const Step& step) noexcept;
  void seal() noexcept;

  std::array<Plane<uint8_t>, 2> planes_;
  SavedWork saved_;
  std::vector<uint32_t> hashes_;  ///< Of each step with those before it.
  Step current_;
};

}  // namespace histocut::detail
