#pragma once

#include <memory>

#include "histocut/core/run.hpp"
#include "histocut/editor/saved_work.hpp"

namespace histocut {

namespace detail {
class Workbench;
}

struct EditResult : Convergence {
  Rect changed;  ///< Bounds the pixels that changed; empty if none did.
};

/// What the cut-out editor and the label editor have in common. The pixels depend only on the image, the
/// options and the operations that have not been undone, in order. An operation that throws changes nothing.
class Editing {
 public:
  Editing(Editing&&) noexcept;
  Editing& operator=(Editing&&) noexcept;
  virtual ~Editing();

  /// Corrects the region that the stroke points at.
  virtual EditResult addStroke(const Stroke& stroke, const ProgressCallback& onProgress) = 0;
  /// Gives exactly the brushed pixels the stroke's label, with no solve. They count as marks from then on.
  virtual EditResult paint(const Stroke& stroke) = 0;
  /// The marked pixels, with the labels of their strokes.
  virtual std::vector<LabelledRun> markRuns() const = 0;

  /// These two change nothing when there is nothing to undo or redo.
  EditResult undo();
  EditResult redo();
  bool canUndo() const;
  bool canRedo() const;

  /// A cut-out's mask, or the labels.
  const Plane<uint8_t>& pixels() const;
  const EditorState& state() const;
  /// What the step that led here reported.
  Convergence outcome() const;
  /// The reference is good until the next operation.
  const SavedWork& save() const;

 protected:
  explicit Editing(std::unique_ptr<detail::Workbench> bench);
  detail::Workbench& bench() const { return *bench_; }

 private:
  std::unique_ptr<detail::Workbench> bench_;
};

}  // namespace histocut
