#pragma once

#include <optional>

#include "histocut/cutout/cutout.hpp"
#include "histocut/editor/editing.hpp"
#include "histocut/matte/matte.hpp"

namespace histocut {

/// Any box, marks, strokes and prior given here form the first state, which cannot be undone.
struct EditorOptions : CutoutOptions {
  std::optional<MaskView> mask{};  ///< Start from this mask; without a box, marks or prior it is kept as is.
  bool subject = false;            ///< If nothing else says what the object is, start from the main subject.
  /// Reopen this work, with its method. It takes the place of a first state.
  std::optional<SavedWork> saved{};
};

/// A cut-out that is corrected step by step. A stroke's label is `backgroundMark`, `objectMark` or
/// `hairMark`.
class Editor final : public Editing {
 public:
  /// Takes the image; nothing in `options` needs to outlive the call.
  explicit Editor(Image image, const EditorOptions& options = {});

  /// Cuts afresh from this box and all strokes so far.
  EditResult setBox(const Box& box, const ProgressCallback& onProgress = {});
  /// Starts again without the box and the strokes: from a tap on an object, or else from the main subject.
  EditResult select(const std::optional<Point>& tap = {}, const ProgressCallback& onProgress = {});
  /// Cuts afresh with another method. If that needs a box and there is none, it gets one around the object.
  EditResult setMethod(CutoutMethod method, const ProgressCallback& onProgress = {});
  EditResult addStroke(const Stroke& stroke, const ProgressCallback& onProgress = {}) override;
  EditResult paint(const Stroke& stroke) override;

  const Mask& mask() const { return pixels(); }
  std::vector<LabelledRun> markRuns() const override;
  /// Soft edges that obey every stroke.
  Matte matte(const ProgressCallback& onProgress = {}) const;
};

}  // namespace histocut
