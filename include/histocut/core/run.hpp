#pragma once

#include <cstdint>

#include "histocut/core/rect.hpp"

namespace histocut {

/// The pixels of row y from `left` to before `right`.
struct Run {
  int y;
  int left;
  int right;

  Rect bounds() const { return {left, y, right, y + 1}; }
};

struct LabelledRun {
  Run run;
  uint8_t value;
};

}  // namespace histocut
