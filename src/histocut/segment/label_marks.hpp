#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "histocut/image/pyramid.hpp"
#include "histocut/image/runs.hpp"

namespace histocut {

/// Marks of many labels, kept as runs so that each label's view of them is cheap at any level.
class LabelMarks {
 public:
  explicit LabelMarks(const Plane<uint8_t>& marks);

  /// The labels that occur, in rising order.
  const std::vector<uint8_t>& values() const { return values_; }

  /// The marks of a window as a cut-out of one label sees them: its own are object and all others background.
  Plane<uint8_t> seenBy(uint8_t value, const Window& window) const;

  Rect boundsOf(uint8_t value) const { return bounds_[value]; }
  void paintOver(Plane<uint8_t>& labels) const;

 private:
  struct LabelledRun {
    Run run;
    uint8_t value;
  };
  std::vector<LabelledRun> runs_;
  std::vector<uint8_t> values_;
  std::array<Rect, 256> bounds_{};
};

}  // namespace histocut
