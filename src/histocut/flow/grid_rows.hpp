#pragma once

#include <cstddef>
#include <vector>

#include "histocut/core/function_ref.hpp"
#include "histocut/core/team.hpp"
#include "histocut/flow/min_cut.hpp"

namespace histocut::detail {

/// Reads the rows of one plane of an array, in rising order and many at a time.
class RowReader {
 public:
  RowReader(const Numbers& numbers, const GridShape& grid, int plane);

  /// The values last until the next call.
  const double* row(int row);

 private:
  const Numbers* numbers_;
  size_t start_;
  int width_;
  int rows_;
  int first_ = 0;
  int end_ = 0;
  const double* values_ = nullptr;
  std::vector<double> scratch_;
};

/// Readers for all planes of a graph.
struct GridRows {
  explicit GridRows(const GridGraph& graph);

  RowReader source;
  RowReader sink;
  std::vector<RowReader> forward;
  std::vector<RowReader> backward;  ///< Empty if edges hold as much either way.
};

/// Splits a graph's rows into bands, which threads share if its arrays allow that.
void forEachBand(const GridGraph& graph, Team& team,
                 FunctionRef<void(GridRows& rows, int top, int bottom)> task);

}  // namespace histocut::detail
