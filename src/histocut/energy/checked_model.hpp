#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "histocut/energy/minimize.hpp"
#include "histocut/energy/site_graph.hpp"

namespace histocut::detail {

/// A caller's energy once it has passed every check, in the form that the solvers need: pairwise costs that
/// are finite, and 0 for equal labels. That form has the same minima.
class CheckedModel {
 public:
  /// `model` and its arrays must outlive the object.
  explicit CheckedModel(const EnergyModel& model);

  const EnergyModel& given() const { return model_; }
  const SiteGraph& graph() const { return graph_; }
  int labelCount() const { return model_.labelCount; }
  int siteCount() const { return graph_.siteCount(); }
  double histogramWeight() const { return model_.histogram ? model_.histogram->weight : 0; }

  /// The number of edge indices, some of which a grid leaves unused.
  size_t edgeSlots() const { return edgeSlots_; }

  /// An edge costs weight(edge) · distance(a, b).
  double weight(const Edge& edge) const;
  double distance(Label a, Label b) const;

  /// The distances as a table, or empty if they follow formula().
  std::span<const double> table() const { return table_; }
  const LabelDistance& formula() const { return formula_; }

  /// The most that two distances differ by.
  double distanceRange() const { return distanceRange_; }

  /// How far a sum of distances of the given size may be off, because the caller's table was rounded.
  double slack(double size) const { return tolerance_ * (size + 4 * diagonalRange_); }

  /// Writes a site's unary costs less the lowest of them. Forbidden ones are infinite.
  void unaryCosts(Site site, std::span<double> costs) const;

  /// The most that changing a site's label can gain in the other terms. No minimum has a dearer unary cost.
  double leverage(Site site) const { return leverage_[site]; }

  /// 0 for a forbidden label, which unaryCosts rules out.
  double labelCost(Label label) const;

  /// The energy that the caller defined.
  Energy evaluate(std::span<const Label> labels) const;

 private:
  void checkShape();
  void readDistances();
  void softenHardCosts();
  void foldDiagonal();
  void measureLeverage();
  double givenWeight(const Edge& edge) const { return model_.weights ? (*model_.weights)[edge.index] : 1; }
  template <typename Visit>
  void forEachGivenEdge(Visit visit) const;

  const EnergyModel& model_;
  SiteGraph graph_;
  size_t edgeSlots_ = 0;
  bool hasHardEdges_ = false;
  double hardWeight_ = 0;  ///< Stands in for an infinite one.
  LabelDistance formula_;
  std::vector<double> table_;
  double distanceRange_ = 0;
  double diagonalRange_ = 0;
  double tolerance_ = 0;
  std::vector<double> diagonal_;        ///< The table's costs for equal labels, if any is not 0.
  std::vector<double> diagonalWeight_;  ///< For each site, the weight of the edges that it is first in.
  std::vector<double> leverage_;
};

}  // namespace histocut::detail
