#pragma once

#include "histocut/editor/history.hpp"
#include "histocut/problem/checked_input.hpp"
#include "histocut/region/minimise.hpp"

namespace histocut::detail {

/// Both editors, behind their operations: a photo with its pyramid, labels with their history, and strokes.
/// A cut-out is the labelling that has 255 for its object and 0 for its background.
class Workbench {
 public:
  /// An operation that is being recorded.
  struct Job {
    EditorState& state;
    Team& team;
    Progress progress;
  };

  /// Of the options it keeps the weights, the threads and the prior.
  Workbench(Image image, const CutoutOptions& options, CheckedInput input, EditorKind kind,
            const std::optional<SavedWork>& saved);

  const Image& image() const { return image_; }
  const Pyramid& pyramid() const { return pyramid_; }
  const CutoutOptions& options() const { return options_; }
  const std::optional<Prior>& prior() const { return evidence_.prior; }
  region::Weights weights() const { return region::Weights().with(options_); }
  History& history() { return history_; }
  const Plane<uint8_t>& labels() const { return history_.plane(Layer::Labels); }

  /// Runs an operation as one step of the history.
  EditResult perform(const ProgressCallback& onProgress, FunctionRef<Convergence(const Job&)> operation);

  /// The pixels that a stroke covers, as values that are not 0.
  Patch brush(const Stroke& stroke) const;
  /// Writes `value` where `where` is not 0.
  void fill(Layer layer, const Patch& where, uint8_t value);
  /// Gives the brushed pixels a label, and pins them.
  void paint(const Patch& brushed, uint8_t label);

  /// The firmly pinned pixels, with their labels.
  LabelMarks marks() const;
  /// Pins the brushed pixels, and gives the marks as they will be once those have `label`.
  LabelMarks pin(const Patch& brushed, uint8_t label);

  /// The hints for one label's object. They refer to `marks`.
  region::Hints hints(const LabelMarks& marks, uint8_t label) const;
  /// Gives `label` to the brushed pixels and to the region that they point at.
  Convergence correct(const LabelMarks& marks, const Patch& brushed, uint8_t label, const Job& job);

 private:
  Image image_;
  CutoutOptions options_;
  CheckedInput evidence_;
  History history_;
  Pyramid pyramid_;
};

}  // namespace histocut::detail
