// The wasm compiles this file for size.
#include "histocut/flow/grid_rows.hpp"

#include <algorithm>

#include "histocut/core/math.hpp"

namespace histocut::detail {

RowReader::RowReader(const Numbers& numbers, const GridShape& grid, int plane)
    : numbers_(&numbers),
      start_(static_cast<size_t>(plane) * grid.nodeCount()),
      width_(grid.width),
      rows_(grid.rows()) {}

const double* RowReader::row(int row) {
  if (row >= end_) {
    first_ = row;
    end_ = std::min(row + divideUp<int>(Numbers::partLength, width_), rows_);
    if (values_ == nullptr || !numbers_->isUniform())
      values_ = numbers_->part(start_ + row * width_, (end_ - first_) * width_, scratch_);
  }
  return values_ + (row - first_) * width_;
}

GridRows::GridRows(const GridGraph& graph)
    : source(graph.source, graph.grid, 0), sink(graph.sink, graph.grid, 0) {
  for (int direction = 0; direction < graph.grid.directions(); ++direction) {
    forward.push_back({graph.capacity, graph.grid, direction});
    if (graph.reverseCapacity) backward.push_back({*graph.reverseCapacity, graph.grid, direction});
  }
}

void forEachBand(const GridGraph& graph, Team& team, FunctionRef<void(GridRows&, int, int)> task) {
  const bool isShareable = graph.source.isShareable() && graph.sink.isShareable() &&
                           graph.capacity.isShareable() &&
                           (!graph.reverseCapacity || graph.reverseCapacity->isShareable());
  Team alone(1);
  (isShareable ? team : alone).forEachBand(graph.grid.width, graph.grid.rows(), [&](int top, int bottom) {
    GridRows rows(graph);
    task(rows, top, bottom);
  });
}

}  // namespace histocut::detail
