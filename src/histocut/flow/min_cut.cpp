// The wasm compiles this file for size.
#include "histocut/flow/min_cut.hpp"

#include "histocut/core/array_checks.hpp"
#include "histocut/core/error.hpp"
#include "histocut/core/team.hpp"
#include "histocut/flow/grid_forms.hpp"
#include "histocut/flow/grid_min_cut.hpp"
#include "histocut/flow/list_min_cut.hpp"

namespace histocut {

using namespace detail;

void requireGraphSize(size_t nodeCount, size_t edgeCount) {
  if (nodeCount > maxCutNodes || edgeCount > maxCutEdges) {
    fail(ErrorCode::TooLarge, {"the graph has ", nodeCount, " nodes and ", edgeCount,
                               " edges; the limits are ", maxCutNodes, " and ", maxCutEdges});
  }
}

void requireEdges(std::span<const uint32_t> edges, size_t nodeCount) {
  if (edges.size() % 2 != 0)
    failInvalid({"edges has length ", edges.size(), "; it must hold two indices an edge"});
  requireIndices("edges", edges, nodeCount);
}

Cut minCut(const CutGraph& graph, const ProgressCallback& onProgress, std::optional<int> threads) {
  const size_t nodeCount = graph.source.size();
  const size_t edgeCount = graph.edges.size() / 2;
  requireGraphSize(nodeCount, edgeCount);
  requireEdges(graph.edges, nodeCount);
  requireLength("sink", graph.sink.size(), nodeCount, "one for each value of source");
  requireLength("capacity", graph.capacity.size(), edgeCount, "one for each pair of edges");
  if (graph.reverseCapacity)
    requireLength("reverseCapacity", graph.reverseCapacity->size(), edgeCount, "one for each pair of edges");
  Team team(threads);
  const CapacityRanges ranges =
      checkCapacities(graph.source, graph.sink, graph.capacity, graph.reverseCapacity, team);
  const Progress progress(onProgress);
  const std::optional<GridOfList> grid = GridOfList::find(graph, ranges);
  Cut cut = grid ? cutGrid(grid->graph(), grid->ranges(), team, progress)
                 : cutList(graph, ranges.edges.hasInfinity, progress);
  progress.report(1);
  return cut;
}

Cut minCut(const GridGraph& graph, const ProgressCallback& onProgress, std::optional<int> threads) {
  const GridShape& grid = graph.grid;
  grid.check(maxGridNodes);
  requireLength("source", graph.source.size(), grid.nodeCount(), "one for each node of the grid");
  requireLength("sink", graph.sink.size(), grid.nodeCount(), "one for each node of the grid");
  if (!graph.capacity.isUniform()) grid.requirePlanes("capacity", graph.capacity.size());
  if (graph.reverseCapacity && !graph.reverseCapacity->isUniform())
    grid.requirePlanes("reverseCapacity", graph.reverseCapacity->size());
  Team team(threads);
  const CapacityRanges ranges =
      checkCapacities(graph.source, graph.sink, graph.capacity, graph.reverseCapacity, team);
  const Progress progress(onProgress);
  Cut cut = fillsLanes(grid) ? cutGrid(graph, ranges, team, progress)
                             : cutList(ListOfGrid(graph).graph(), ranges.edges.hasInfinity, progress);
  progress.report(1);
  return cut;
}

}  // namespace histocut
