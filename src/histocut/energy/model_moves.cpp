#include "histocut/energy/model_moves.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdlib>
#include <limits>
#include <type_traits>
#include <utility>

#include "histocut/core/math.hpp"
#include "histocut/energy/sweeps.hpp"

namespace histocut::detail {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

constexpr int maxProvenSites = 16'384;
constexpr size_t mostKeptFlowBytes = 256 << 20;

int exponentOf(double value) {
  return static_cast<int>(std::bit_cast<uint64_t>(value) >> 52) - 1022;
}

/// The costs' sizes as powers of two.
struct Magnitudes {
  int largest;  ///< Every cost that matters is below 2 to this power.
  int typical;  ///< Of the unary costs.
};

Magnitudes measure(const CheckedModel& model) {
  double largest = std::max(32 * model.histogramWeight(), 0x1p-900);
  for (Label label = 0; label < model.labelCount(); ++label)
    largest = std::max(largest, model.labelCost(label));
  std::vector<double> costs(model.labelCount());
  int64_t exponents = 0;
  int64_t count = 0;
  for (Site site = 0; site < model.siteCount(); ++site) {
    largest = std::max(largest, 2 * model.leverage(site));
    if (site % 61 != 0) continue;
    model.unaryCosts(site, costs);
    for (const double cost : costs) {
      if (cost == 0 || cost == infinity) continue;
      exponents += exponentOf(std::min(cost, 2 * model.leverage(site)));
      ++count;
    }
  }
  return {exponentOf(largest), count > 0 ? static_cast<int>(exponents / count) : exponentOf(largest)};
}

/// The model in integers of type C. The scale is a power of two, so that whole costs stay exact.
template <typename C>
class RoundedModel {
 public:
  RoundedModel(const CheckedModel& model, double scale)
      : model_(model), scale_(scale), sites_(model.siteCount()), weights_(model.edgeSlots(), 0) {
    model.graph().forEachEdge([&](const Edge& edge) {
      weights_[edge.index] =
          model.distanceRange() > 0 ? static_cast<Real>(model.weight(edge) * unit_ * scale) : 0;
    });
    unary_.resize(sites_ * model.labelCount());
    std::vector<double> costs(model.labelCount());
    for (Site site = 0; site < model.siteCount(); ++site) {
      model.unaryCosts(site, costs);
      // A cost above this loses just as surely, and would only use up the range.
      const double ceiling = 2 * scale * model.leverage(site) + 1;
      for (size_t label = 0; label < costs.size(); ++label) {
        unary_[label * sites_ + site] =
            costs[label] == infinity ? basicForbidden<C>
                                     : static_cast<C>(std::ceil(std::min(scale * costs[label], ceiling)));
      }
    }
  }

  std::vector<Label> run(const MinimizeOptions& options, MinimizeResult& result) const {
    const Real* const weights = weights_.data();
    if (model_.table().empty()) {
      // Potts is the linear distance truncated at 1, and one formula for all three keeps the loop vectorised.
      const Real square = model_.formula().type == DistanceType::Quadratic ? 1 : 0;
      const auto step = static_cast<Real>(model_.distance(0, 1) / unit_);
      const auto most = static_cast<Real>(model_.formula().truncate / unit_);
      return run(PairwiseFunction([=](const Edge& edge, Label a, Label b) {
                   const auto gap = static_cast<Real>(std::abs(a - b));
                   return static_cast<C>(weights[edge.index] *
                                         std::min(step * gap * (1 + square * (gap - 1)), most));
                 }),
                 options, result);
    }
    std::vector<Real> table(model_.table().size());
    std::ranges::transform(model_.table(), table.begin(),
                           [&](double cost) { return static_cast<Real>(cost / unit_); });
    return run(PairwiseFunction([weights, costs = table.data(), count = model_.labelCount()](
                                    const Edge& edge, Label a, Label b) {
                 return static_cast<C>(weights[edge.index] * costs[a * count + b]);
               }),
               options, result);
  }

 private:
  using Real = std::conditional_t<sizeof(C) == 4, float, double>;

  C unary(Site site, Label label) const { return unary_[label * sites_ + site]; }

  std::vector<Label> run(const BasicPairwise<C>& pairwise, const MinimizeOptions& options,
                         MinimizeResult& result) const {
    const SiteGraph& graph = model_.graph();
    const int labelCount = model_.labelCount();
    const BasicDataCosts<C> data = [&](Label label, const Rect& /*area*/, std::span<C> costs) {
      std::copy_n(unary_.data() + label * sites_, sites_, costs.data());
    };
    const bool expanding = result.method == MinimizeMethod::Expansion;
    BasicLabelling<C> labelling = cheapestLabelling(graph, pairwise, labelCount, data, expanding ? 3 : 1);
    labelling.keepFlows(mostKeptFlowBytes);
    if (const auto& initial = options.initial) {
      for (Site site = 0; site < graph.siteCount(); ++site) {
        const auto label = static_cast<Label>((*initial)[site]);
        if (unary(site, label) != basicForbidden<C>) labelling.assign(site, label, unary(site, label));
      }
    }
    if (const auto& histogram = model_.given().histogram)
      labelling.setHistogram(histogram->bins, scale_ * histogram->weight);
    for (Label label = 0; label < labelCount; ++label) {
      labelling.setLabelCost(label, roundTo<int64_t>(scale_ * model_.labelCost(label)));
    }

    SweepOptions sweeps{.maxSweeps = options.maxIterations,
                        .evaluate = [&](std::span<const Label> labels) { return model_.evaluate(labels); }};
    // On a large grid, proving that no move lowers the histogram term would take most of the time.
    if (model_.histogramWeight() > 0 && graph.siteCount() > maxProvenSites) sweeps.tolerance = 1e-9;
    // No best swap gives a site a label that costs more than its edges and counts can win back.
    const auto promising = [&](Site site, Label label) {
      const C cost = unary(site, label);
      return cost - labelling.dataCosts()[site] > scale_ * model_.leverage(site) + 1 ? basicForbidden<C>
                                                                                     : cost;
    };
    const Progress progress(options.onProgress);
    static_cast<Convergence&>(result) = expanding
                                            ? expandAll(labelling, labelCount, data, sweeps, progress)
                                            : swapAll(labelling, labelCount, promising, sweeps, progress);
    return labelling.labels();
  }

  const CheckedModel& model_;
  double scale_;
  size_t sites_;
  /// A power of two that moves from the distances to the weights, so that both fit a Real.
  double unit_ = std::ldexp(1.0, exponentOf(model_.distanceRange()));
  std::vector<Real> weights_;
  std::vector<C> unary_;  ///< A plane for each label.
};

}  // namespace

std::vector<Label> runMoves(const CheckedModel& model, const MinimizeOptions& options,
                            MinimizeResult& result) {
  // 32 bits make the moves on a large grid faster, and serve if whole costs stay exact and typical ones keep
  // ten bits. In 64, the costs of all sites must sum without overflow.
  constexpr int narrowBits = 23;
  const auto [largest, typical] = measure(model);
  if (model.graph().isGrid() && model.siteCount() >= 1024 && largest <= narrowBits &&
      largest - typical <= narrowBits - 10) {
    return RoundedModel<int32_t>(model, std::ldexp(1.0, narrowBits - largest)).run(options, result);
  }
  const int wideBits = std::min(50, 59 - exponentOf(model.siteCount() + model.labelCount()));
  return RoundedModel<int64_t>(model, std::ldexp(1.0, wideBits - largest)).run(options, result);
}

}  // namespace histocut::detail
