#pragma once

#include <vector>

#include "histocut/mask/polygons.hpp"

namespace histocut::detail {

/// Every corner of a mask's exact outline, in reading order. One where two rings touch is there twice.
struct CornerIndex {
  std::vector<int> x;
  std::vector<int> lineStart{0};  ///< The corners at height y are x[lineStart[y]] up to x[lineStart[y + 1]].

  /// How many at height y have left <= x <= right.
  int count(int y, double left, double right) const;
};

/// Douglas–Peucker on one of the outline's rings. A shortcut is taken only if it sweeps over no other corner
/// of the outline, so rings that are simplified one by one still never cross, swap sides or collapse.
void simplify(Ring& ring, double tolerance, const CornerIndex& corners);

}  // namespace histocut::detail
