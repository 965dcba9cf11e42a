#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "histocut/image/pyramid.hpp"
#include "histocut/image/runs.hpp"

namespace histocut::detail {

/// Marks of many labels, kept as runs so that each label's view of them is cheap at any level.
class LabelMarks {
 public:
  LabelMarks() = default;
  /// From a plane in which 0 is unmarked.
  explicit LabelMarks(const Plane<uint8_t>& marks) : LabelMarks(findEqualRuns(marks)) {}
  /// The runs are in reading order. Here 0 is a label too, and is background to all others.
  explicit LabelMarks(std::vector<LabelledRun> runs);

  const std::vector<LabelledRun>& runs() const { return runs_; }

  /// The labels that occur, but for 0, in rising order.
  const std::vector<uint8_t>& values() const { return values_; }

  /// The marks as a cut-out of one label sees them: its own are object and all others background. The result
  /// is a grid of the given size over `area` of the image, on which a pixel with both kinds is unmarked.
  Plane<uint8_t> seenBy(uint8_t value, const Rect& area, int width, int height) const;
  Plane<uint8_t> seenBy(uint8_t value, const Window& window) const {
    return seenBy(value, window.imageArea(), window.width(), window.height());
  }

  /// The same marks, less those of one label that lie in an area.
  LabelMarks without(uint8_t value, const Rect& area) const;
  /// The same marks, less those of one label that lie outside an area.
  LabelMarks within(uint8_t value, const Rect& area) const;

  Rect boundsOf(uint8_t value) const { return bounds_[value]; }

 private:
  std::vector<LabelledRun> runs_;
  std::vector<uint8_t> values_;
  std::array<Rect, 256> bounds_{};
};

}  // namespace histocut::detail
