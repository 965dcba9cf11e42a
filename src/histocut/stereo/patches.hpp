#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "histocut/core/plane.hpp"

namespace histocut::matching {

/// The 4-connected patches of a plane.
struct Patches {
  Plane<int32_t> index;
  std::vector<int32_t> sizes;  ///< By index. Some indices are unused.
};

/// Neighbours are connected if similar(value, value).
template <typename T, typename Similar>
Patches findPatches(const Plane<T>& values, Similar similar) {
  // A forest over the runs in each row. A root holds its patch's size, negated.
  std::vector<int32_t> parent;
  const auto rootOf = [&](int run) {
    int root = run;
    while (parent[root] >= 0) root = parent[root];
    while (run != root) run = std::exchange(parent[run], root);
    return root;
  };
  Plane<int32_t> runs(values.width, values.height);
  for (int y = 0; y < values.height; ++y) {
    const T* const row = values.row(y);
    for (int x = 0, root = 0, joined = -1; x < values.width; ++x) {
      if (x == 0 || !similar(row[x], row[x - 1])) {
        root = static_cast<int>(parent.size());
        parent.push_back(0);
        joined = -1;
      }
      --parent[root];
      runs(x, y) = root;
      if (y == 0 || runs(x, y - 1) == joined || !similar(row[x], values(x, y - 1))) continue;
      joined = runs(x, y - 1);
      if (const int other = rootOf(joined); other != root) {
        parent[other] += std::exchange(parent[root], other);
        root = other;
      }
    }
  }
  for (int32_t& run : runs.data) run = rootOf(run);
  for (int32_t& size : parent) size = -size;
  return {std::move(runs), std::move(parent)};
}

}  // namespace histocut::matching
