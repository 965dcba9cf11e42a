#pragma once

#include <vector>

#include "histocut/stereo/view.hpp"

namespace histocut::matching {

/// A corner of the left view that has one clear match in the right, at (x − disparity, y + drop).
struct Landmark {
  int x;
  int y;
  int disparity;
  int drop;
};

/// A few dozen matches, found with no range and regardless of exposure. If the rows nearby hold too few, the
/// search widens to a quarter of the height. A flat or repetitive pair has none.
std::vector<Landmark> findLandmarks(const Pair& pair);

}  // namespace histocut::matching
