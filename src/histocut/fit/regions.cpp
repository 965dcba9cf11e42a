#include "histocut/fit/regions.hpp"

#include <algorithm>
#include <vector>

#include "histocut/image/runs.hpp"

namespace histocut {

Plane<uint32_t> numberRegions(const PlaneView<uint16_t>& labels) {
  std::vector<Run> runs;
  std::vector<size_t> parents;  // A piece's root is its first run.
  const auto rootOf = [&](size_t run) {
    while (parents[run] != run) run = parents[run] = parents[parents[run]];
    return run;
  };
  size_t above = 0;
  for (int y = 0; y < labels.height; ++y) {
    const uint16_t* const row = labels.row(y);
    const size_t rowStart = runs.size();
    for (int left = 0, right = 0; left < labels.width; left = right) {
      while (right < labels.width && row[right] == row[left]) ++right;
      if (row[left] == 0) continue;
      parents.push_back(runs.size());
      runs.push_back({y, left, right});
      while (above < rowStart && runs[above].right < left) ++above;
      for (size_t other = above; other < rowStart && runs[other].left <= right; ++other) {
        if (labels(runs[other].left, y - 1) != row[left]) continue;
        const size_t first = rootOf(other);
        const size_t second = rootOf(runs.size() - 1);
        parents[std::max(first, second)] = std::min(first, second);
      }
    }
    above = rowStart;
  }

  Plane<uint32_t> regions(labels.width, labels.height);
  uint32_t count = 0;
  for (size_t run = 0; run < runs.size(); ++run) {
    const size_t root = rootOf(run);
    regions.fill(runs[run].bounds(), root == run ? ++count : regions(runs[root].left, runs[root].y));
  }
  return regions;
}

}  // namespace histocut
