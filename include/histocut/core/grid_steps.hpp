#pragma once

#include <array>

namespace histocut {

struct GridStep {
  int dx;
  int dy;
};

/// A pixel owns its edges to these neighbours: right, down, down-right, down-left. A 4-grid uses two.
inline constexpr std::array<GridStep, 4> gridSteps{{{1, 0}, {0, 1}, {1, 1}, {-1, 1}}};

}  // namespace histocut
