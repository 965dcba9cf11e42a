#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "histocut/core/progress.hpp"
#include "histocut/energy/checked_model.hpp"

namespace histocut::detail {

/// The exact minimum over ordered labels by one cut (Ishikawa 2003), for pairwise costs that are convex in
/// a − b, or more generally submodular: V(a, b) + V(a + 1, b + 1) <= V(a + 1, b) + V(a, b + 1).
///
/// A site has a node for each label but the first, on the source side if its label is at least that one.
/// Each mixed second difference of V that is not 0 links a layer of one site to a layer of its neighbour.
class LayeredGraph {
 public:
  explicit LayeredGraph(const CheckedModel& model);

  /// The labels (a, b) at which V is not submodular, if there are any.
  const std::optional<std::array<Label, 2>>& violation() const { return violation_; }

  /// Counted only until it passes maxExactEdges.
  int64_t edgeCount() const { return edgeCount_; }

  /// Of all minima, the one with the lowest labels.
  std::vector<Label> solve(Progress progress) const;

 private:
  struct Rung {
    int firstLayer;
    int secondLayer;
    double capacity;
  };

  const CheckedModel& model_;
  int layers_;
  std::vector<Rung> rungs_;
  std::vector<double> firstSlopes_;  ///< What is left of V for each layer of an edge's first site.
  std::vector<double> secondSlopes_;
  int64_t edgeCount_ = 0;
  std::optional<std::array<Label, 2>> violation_;
};

}  // namespace histocut::detail
