#pragma once

#include <optional>
#include <vector>

#include "histocut/flow/capacity_ranges.hpp"
#include "histocut/flow/min_cut.hpp"

/// A graph can be given as a grid or as a list of edges. These turn it into the form that is solved faster.
namespace histocut::detail {

/// A list of edges that forms an image or a volume, with its nodes in a grid's order. Any edges may be
/// missing, and they may come in any order and orientation.
class GridOfList {
 public:
  /// Gives nothing if the edges form no grid that the grid solver suits. `list` must outlive the result.
  static std::optional<GridOfList> find(const CutGraph& list, const CapacityRanges& ranges);

  GridGraph graph() const;
  const CapacityRanges& ranges() const { return ranges_; }

 private:
  GridOfList(const CutGraph& list, const CapacityRanges& ranges) : list_(&list), ranges_(ranges) {}
  bool fill(const GridShape& shape);

  const CutGraph* list_;
  CapacityRanges ranges_;
  GridShape shape_;
  std::vector<double> forward_;
  std::vector<double> backward_;  ///< Empty if edges hold as much either way.
};

/// A grid as a list of edges.
class ListOfGrid {
 public:
  /// Rejects a grid past the limits of a list.
  explicit ListOfGrid(const GridGraph& grid);

  CutGraph graph() const { return {source_, sink_, edges_, forward_, backward_}; }

 private:
  std::vector<double> source_;
  std::vector<double> sink_;
  std::vector<uint32_t> edges_;
  std::vector<double> forward_;
  std::vector<double> backward_;
};

}  // namespace histocut::detail
