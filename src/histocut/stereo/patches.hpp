#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "histocut/image/runs.hpp"

namespace histocut::detail::matching {

/// The 4-connected patches of a plane.
struct Patches {
  Plane<int32_t> index;
  std::vector<int32_t> sizes;  ///< By index.
};

/// Neighbours are connected if similar(value, value).
template <typename T, typename Similar>
Patches findPatches(const Plane<T>& values, Similar similar) {
  std::vector<Run> runs;
  for (int y = 0; y < values.height; ++y) {
    const T* const row = values.row(y);
    for (int x = 1, left = 0; x <= values.width; ++x) {
      if (x < values.width && similar(row[x], row[x - 1])) continue;
      runs.push_back({y, left, x});
      left = x;
    }
  }
  const std::vector<int> patchOfRun = numberPieces(runs, [&](const Run& above, const Run& below) {
    for (int x = std::max(above.left, below.left); x < std::min(above.right, below.right); ++x) {
      if (similar(values(x, below.y), values(x, above.y))) return true;
    }
    return false;
  });
  Patches patches{Plane<int32_t>(values.width, values.height),
                  std::vector<int32_t>(std::ranges::max(patchOfRun) + 1)};
  for (size_t i = 0; i < runs.size(); ++i) {
    patches.index.fill(runs[i].bounds(), patchOfRun[i]);
    patches.sizes[patchOfRun[i]] += runs[i].right - runs[i].left;
  }
  return patches;
}

}  // namespace histocut::detail::matching
