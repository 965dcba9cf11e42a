#pragma once

#include <memory>
#include <optional>

#include "histocut/cutout/cutout.hpp"

namespace histocut {

/// Any box, marks, strokes and prior given here form the first state, which cannot be undone.
struct EditorOptions : CutoutOptions {
  std::optional<MaskView> mask{};  ///< Start from this mask; without a box, marks or prior it is kept as is.
};

struct EditResult : Convergence {
  Rect changed;  ///< Bounds the pixels of the mask that changed; empty if none did.
};

/// A cut-out that is corrected step by step. Its mask depends only on the image, the options and the
/// operations that have not been undone, in order. An operation that throws changes nothing.
class Editor {
 public:
  /// Takes the image; nothing in `options` needs to outlive the call.
  explicit Editor(Image image, const EditorOptions& options = {});
  Editor(Editor&&) noexcept;
  Editor& operator=(Editor&&) noexcept;
  ~Editor();

  /// Cuts afresh from this box and all strokes so far.
  EditResult setBox(const Box& box, const ProgressCallback& onProgress = {});
  /// Starts again without the box and the strokes: from a tap on an object, or else from the main subject.
  EditResult select(const std::optional<Point>& tap = {}, const ProgressCallback& onProgress = {});
  /// Corrects the region that the stroke points at.
  EditResult addStroke(const Stroke& stroke, const ProgressCallback& onProgress = {});
  /// These two change nothing when there is nothing to undo or redo.
  EditResult undo();
  EditResult redo();

  const Mask& mask() const;
  bool canUndo() const;
  bool canRedo() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace histocut
