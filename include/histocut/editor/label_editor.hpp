#pragma once

#include <map>
#include <optional>
#include <string>

#include "histocut/editor/editing.hpp"
#include "histocut/segment/segment.hpp"

namespace histocut {

inline constexpr int maxNameBytes = 200;

/// The first state, which cannot be undone, is `segment` of any marks, strokes and boxes given here.
struct LabelEditorOptions : SegmentOptions {
  std::optional<PlaneView<uint8_t>> labels{};  ///< Or else, start from these labels.
  std::map<int, std::string> names{};
  std::optional<SavedWork> saved{};  ///< Reopen this work. It takes the place of a first state.
};

/// A labelling that is built and corrected step by step. Pixels of no object have the background's label.
/// Unless the options name that, it is 0 until a new label is stroked on what surrounds the photo's subject.
class LabelEditor final : public Editing {
 public:
  /// Takes the image; nothing in `options` needs to outlive the call.
  explicit LabelEditor(Image image, const LabelEditorOptions& options = {});

  /// Adds the object in the box to its label. It takes no pixel from a label that is smaller than the box.
  EditResult addBox(const LabelledBox& box, const ProgressCallback& onProgress = {});
  /// A stroke of label 0 is one of the background.
  EditResult addStroke(const Stroke& stroke, const ProgressCallback& onProgress = {}) override;
  EditResult paint(const Stroke& stroke) override;
  /// Gives a label's pixels to the background, and forgets its marks, boxes and name.
  EditResult removeLabel(int label);
  /// The same for all labels, but their names stay.
  EditResult clear();
  /// Rejects a name that is blank, or is another label's.
  EditResult setName(int label, std::string_view name);

  const Plane<uint8_t>& labels() const { return pixels(); }
  std::vector<LabelledRun> markRuns() const override;
};

}  // namespace histocut
