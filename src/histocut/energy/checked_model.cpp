// The wasm compiles this file for size.
#include "histocut/energy/checked_model.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <limits>

#include "histocut/core/array_checks.hpp"
#include "histocut/core/error.hpp"
#include "histocut/core/image.hpp"
#include "histocut/core/math.hpp"
#include "histocut/core/order.hpp"
#include "histocut/flow/min_cut.hpp"

namespace histocut::detail {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

double unweighted(const LabelDistance& formula, Label a, Label b) {
  const double gap = std::abs(a - b);
  if (formula.type == DistanceType::Potts) return std::min({gap, 1.0, formula.truncate});
  return std::min(formula.type == DistanceType::Linear ? gap : gap * gap, formula.truncate);
}

/// The span of the finite values and 0, and the smallest size that one has other than 0.
struct Spread {
  double low = 0;
  double high = 0;
  double finest = infinity;

  explicit Spread(std::span<const double> values) {
    for (const double value : values) {
      if (value == infinity || value == 0) continue;
      low = std::min(low, value);
      high = std::max(high, value);
      finest = std::min(finest, std::abs(value));
    }
  }
  double range() const { return high - low; }
};

}  // namespace

CheckedModel::CheckedModel(const EnergyModel& model) : model_(model) {
  checkShape();
  requireCosts("unary", model.unary, Sign::Any);
  if (model.weights) {
    if (model.grid) model.grid->requirePlanes("weights", model.weights->size());
    if (model.edges) requireLength("weights", model.weights->size(), edgeSlots_, "one for each edge");
    hasHardEdges_ = requireCosts("weights", *model.weights, Sign::NotNegative);
  }
  if (model.labelCosts) {
    requireLength("labelCosts", model.labelCosts->size(), labelCount(), "one for each label");
    requireCosts("labelCosts", *model.labelCosts, Sign::NotNegative);
  }
  if (model.histogram) {
    requireLength("histogram.bins", model.histogram->bins.size(), siteCount(), "one for each site");
    requireInRange("histogram.weight", model.histogram->weight, 0, maxFiniteCost);
  }
  readDistances();
  if (hasHardEdges_) softenHardCosts();
  foldDiagonal();
  measureLeverage();
}

void CheckedModel::checkShape() {
  requireInRange("labelCount", labelCount(), 1, infinity);
  if (labelCount() > maxLabels)
    fail(ErrorCode::TooLarge, {"labelCount is ", labelCount(), "; the limit is ", maxLabels});
  if (model_.grid.has_value() == model_.edges.has_value())
    failInvalid({"exactly one of grid and edges must be given"});
  size_t sites = model_.unary.size() / labelCount();
  if (const std::optional<GridShape>& grid = model_.grid) {
    grid->check(maxSites);
    graph_ = SiteGraph::grid(*grid);
    sites = graph_.siteCount();
    edgeSlots_ = graph_.directions() * sites;
  }
  if (sites > maxSites || static_cast<int64_t>(sites) * labelCount() > maxUnaryCosts) {
    fail(ErrorCode::TooLarge, {"there are ", sites, " sites and ", labelCount(), " labels; the limits are ",
                               maxSites, " sites and ", maxUnaryCosts, " unary costs"});
  }
  requireLength("unary", model_.unary.size(), sites * labelCount(), "labelCount for each site");
  if (const auto& edges = model_.edges) {
    edgeSlots_ = edges->size() / 2;
    requireGraphSize(sites, edgeSlots_);
    requireEdges(*edges, sites);
    graph_ = SiteGraph::fromEdges(static_cast<int>(sites), *edges);
  }
}

void CheckedModel::readDistances() {
  if (const auto* formula = std::get_if<LabelDistance>(&model_.pairwise)) {
    requireInRange("pairwise.weight", formula->weight, 0, maxFiniteCost);
    requireInRange("pairwise.truncate", formula->truncate, 0, infinity);
    formula_ = *formula;
    formula_.truncate = formula->weight > 0 ? unweighted(*formula, 0, labelCount() - 1) : 0;
    distanceRange_ = formula_.truncate;
    return;
  }
  const std::span<const double> table = *std::get_if<std::span<const double>>(&model_.pairwise);
  if (labelCount() > maxTableLabels) {
    fail(ErrorCode::TooLarge,
         {"pairwise is a table for ", labelCount(), " labels; the limit is ", maxTableLabels});
  }
  requireLength("pairwise", table.size(), static_cast<size_t>(labelCount()) * labelCount(),
                "labelCount squared");
  const bool hasInfinity = requireCosts("pairwise", table, Sign::Any);
  hasHardEdges_ |= hasInfinity;
  table_.assign(table.begin(), table.end());
  distanceRange_ = Spread(table).range();
  // A table of fractions has often been through a Float32Array.
  const bool whole = std::ranges::all_of(table, [](double cost) { return cost == std::floor(cost); });
  tolerance_ = whole ? 0 : (hasInfinity ? 0x1p-50 : 0x1p-23);
}

/// Replaces infinite pairwise costs by ones that outweigh all the finite terms together.
void CheckedModel::softenHardCosts() {
  const std::array<double, 1> one{1};
  const Spread weights(model_.weights.value_or(one));
  const double finiteRange =
      siteCount() * (Spread(model_.unary).range() + 32 * histogramWeight()) +
      static_cast<double>(edgeSlots_) * weights.high * formula_.weight * distanceRange_ +
      labelCount() * Spread(model_.labelCosts.value_or(one)).range();
  const double hard = std::ceil(2 * finiteRange) + 1;
  const double finestDistance = table_.empty() ? distance(0, 1) : Spread(table_).finest;
  hardWeight_ = std::max(std::ceil(hard / (finestDistance > 0 ? finestDistance : 1)), 1.0);
  if (table_.empty()) return;
  std::ranges::replace(table_, infinity, std::ceil(hard / std::min(weights.finest, 1.0)));
}

/// Visits self-loops too, which cost something if the table's diagonal does.
template <typename Visit>
void CheckedModel::forEachGivenEdge(Visit visit) const {
  if (!model_.edges) return graph_.forEachEdge(visit);
  const std::span<const uint32_t> ends = *model_.edges;
  for (size_t i = 0; i < edgeSlots_; ++i) {
    visit(Edge{static_cast<int32_t>(i), static_cast<Site>(ends[2 * i]), static_cast<Site>(ends[2 * i + 1])});
  }
}

/// V(a, b) is V(a, a), a unary cost of the edge's first site, plus a rest that is 0 for equal labels.
void CheckedModel::foldDiagonal() {
  if (table_.empty()) return;
  for (Label a = 0; a < labelCount(); ++a) {
    diagonal_.push_back(distance(a, a));
    for (Label b = 0; b < labelCount(); ++b) table_[a * labelCount() + b] -= diagonal_[a];
  }
  distanceRange_ = Spread(table_).range();
  diagonalRange_ = Spread(diagonal_).range();
  if (diagonalRange_ == 0) return diagonal_.clear();
  diagonalWeight_.assign(siteCount(), 0);
  forEachGivenEdge([&](const Edge& edge) { diagonalWeight_[edge.first] += weight(edge); });
}

void CheckedModel::measureLeverage() {
  double dearestLabel = 0;
  for (Label label = 0; label < labelCount(); ++label)
    dearestLabel = std::max(dearestLabel, labelCost(label));
  leverage_.assign(siteCount(), dearestLabel + histogramWeight() * (portableLog(siteCount() + 1.0) + 1));
  graph_.forEachEdge([&](const Edge& edge) {
    leverage_[edge.first] += weight(edge) * distanceRange_;
    leverage_[edge.second] += weight(edge) * distanceRange_;
  });
}

double CheckedModel::weight(const Edge& edge) const {
  return givenWeight(edge) == infinity ? hardWeight_ : givenWeight(edge) * formula_.weight;
}

double CheckedModel::distance(Label a, Label b) const {
  return table_.empty() ? unweighted(formula_, a, b) : table_[a * labelCount() + b];
}

double CheckedModel::labelCost(Label label) const {
  return model_.labelCosts && (*model_.labelCosts)[label] < infinity ? (*model_.labelCosts)[label] : 0;
}

void CheckedModel::unaryCosts(Site site, std::span<double> costs) const {
  std::copy_n(model_.unary.begin() + static_cast<ptrdiff_t>(site) * labelCount(), labelCount(),
              costs.begin());
  for (size_t label = 0; label < diagonal_.size(); ++label)
    costs[label] += diagonalWeight_[site] * diagonal_[label];
  if (const auto& labelCosts = model_.labelCosts) {
    for (Label label = 0; label < labelCount(); ++label) {
      if ((*labelCosts)[label] == infinity) costs[label] = infinity;
    }
  }
  const double lowest = std::ranges::min(costs);
  if (lowest == infinity) failInvalid({"every label has an infinite cost at site ", site});
  for (double& cost : costs) cost -= lowest;
}

Energy CheckedModel::evaluate(std::span<const Label> labels) const {
  double data = 0;
  for (size_t site = 0; site < labels.size(); ++site)
    data += model_.unary[site * labelCount() + labels[site]];
  double smoothness = 0;
  const auto* table = std::get_if<std::span<const double>>(&model_.pairwise);
  forEachGivenEdge([&](const Edge& edge) {
    const Label a = labels[edge.first];
    const Label b = labels[edge.second];
    const double cost = table != nullptr ? (*table)[a * labelCount() + b] : formula_.weight * distance(a, b);
    if (cost != 0 && givenWeight(edge) != 0) smoothness += givenWeight(edge) * cost;
  });
  Energy energy{.data = data, .smoothness = smoothness};

  if (const auto& histogram = model_.histogram) {
    std::vector<uint64_t> cells(labels.size());
    for (size_t site = 0; site < labels.size(); ++site)
      cells[site] = sortKey(histogram->bins[site], labels[site]);
    sortRising(cells);
    double sum = 0;
    for (size_t start = 0, end = 0; start < cells.size(); start = end) {
      while (end < cells.size() && cells[end] == cells[start]) ++end;
      sum -= histogram->weight * xLogX(static_cast<double>(end - start));
    }
    energy.histogram = sum;
  }
  if (model_.labelCosts) {
    std::vector<uint8_t> used(labelCount(), 0);
    for (const Label label : labels) used[label] = 1;
    double sum = 0;
    for (Label label = 0; label < labelCount(); ++label) sum += used[label] * labelCost(label);
    energy.labels = sum;
  }
  return energy;
}

}  // namespace histocut::detail
