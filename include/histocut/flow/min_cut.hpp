#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "histocut/core/progress.hpp"
#include "histocut/flow/grid_shape.hpp"
#include "histocut/flow/numbers.hpp"

namespace histocut {

inline constexpr int64_t maxCutNodes = 20'000'000;
inline constexpr int64_t maxCutEdges = 25'000'000;
inline constexpr int64_t maxGridNodes = 135'000'000;

/// For the capacities, flows and terminals of a grid. Each takes 2, 4 or 8 bytes, as the capacities call for.
inline constexpr int64_t maxGridBytes = 2'000'000'000;

/// A graph with a source and a sink. Capacities are not negative; an infinite one is never cut.
struct CutGraph {
  std::span<const double> source;    ///< For each node, the capacity from the source.
  std::span<const double> sink;      ///< For each node, the capacity to the sink.
  std::span<const uint32_t> edges;   ///< Two nodes an edge. Parallel edges and self-loops are allowed.
  std::span<const double> capacity;  ///< For each edge, from its first node to its second.
  std::optional<std::span<const double>> reverseCapacity{};  ///< The other way; `capacity` if absent.
};

/// A graph on an image or a volume, with nodes row by row and slice by slice.
struct GridGraph {
  GridShape grid;
  Numbers source;
  Numbers sink;
  /// One number, or a plane for each of the grid's forward steps. Steps that leave the grid are ignored.
  Numbers capacity;
  std::optional<Numbers> reverseCapacity{};  ///< Back along those steps; `capacity` if absent.
};

struct Cut {
  double flow = 0;            ///< The capacity of the cut, summed from the graph's own numbers.
  std::vector<uint8_t> side;  ///< 1 on the source side.
};

/// The minimum cut with the smallest source side.
///
/// Integer capacities whose finite sum is below 2^53 are solved exactly. Others are rounded up. Capacities
/// far above the cut's are first set aside as infinite, so with m nodes and edges the cut exceeds the minimum
/// by less than m · max(2m, 1024) · 2^-59 of itself, beside the rounding of sums in doubles.
///
/// `threads` share the work on a grid, and on a list of edges that forms one. By default there is one for
/// each core, up to 8. They never change the result.
Cut minCut(const CutGraph& graph, const ProgressCallback& onProgress = {}, std::optional<int> threads = {});
Cut minCut(const GridGraph& graph, const ProgressCallback& onProgress = {}, std::optional<int> threads = {});

/// Rejects a graph past the limits. It needs no arrays, so that a caller can refuse one before copying it.
void requireGraphSize(size_t nodeCount, size_t edgeCount);

/// Rejects a list of edges that has an odd length or names a node that does not exist.
void requireEdges(std::span<const uint32_t> edges, size_t nodeCount);

}  // namespace histocut
