// The wasm compiles this file for size.
#include "histocut/fit/regions.hpp"

#include <vector>

#include "histocut/image/runs.hpp"

namespace histocut::detail {

Plane<uint32_t> numberRegions(const PlaneView<uint16_t>& labels) {
  std::vector<Run> runs;
  for (int y = 0; y < labels.height; ++y) {
    const uint16_t* const row = labels.row(y);
    for (int left = 0, right = 0; left < labels.width; left = right) {
      while (right < labels.width && row[right] == row[left]) ++right;
      if (row[left] != 0) runs.push_back({y, left, right});
    }
  }
  const std::vector<int> pieces = numberPieces(
      runs, [&](const Run& a, const Run& b) { return labels(a.left, a.y) == labels(b.left, b.y); });
  Plane<uint32_t> regions(labels.width, labels.height);
  for (size_t i = 0; i < runs.size(); ++i) regions.fill(runs[i].bounds(), pieces[i] + 1);
  return regions;
}

}  // namespace histocut::detail
