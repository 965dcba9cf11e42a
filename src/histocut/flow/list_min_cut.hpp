#pragma once

#include "histocut/flow/min_cut.hpp"

namespace histocut::detail {

/// minCut on the solver for any graph. The graph has passed its checks; `hasHardEdges` says whether an edge
/// is infinite.
Cut cutList(const CutGraph& graph, bool hasHardEdges, Progress progress);

/// Rejects a graph in which infinite capacities lead from the source through `node` to the sink.
[[noreturn]] void failInfiniteCut(size_t node);

}  // namespace histocut::detail
