#pragma once

#include <algorithm>
#include <limits>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "histocut/core/convergence.hpp"
#include "histocut/core/order.hpp"
#include "histocut/core/progress.hpp"
#include "histocut/energy/labelling.hpp"
#include "histocut/fit/label_layout.hpp"
#include "histocut/fit/weights.hpp"

namespace histocut::detail {

/// The loop that fits many models at once (Nilsson 2015, 2.2.4; PEARL, Isack and Boykov 2012): propose,
/// expand, refit, merge, dissolve, repeat. It lowers the energy of a Labelling in which label 0 is the
/// outlier and label k is models[k]. `Family` knows the sites and the kind of model:
///
///   Model
///   outlierCost(site), cost(model, site)  Data costs.
///   fit(sites, start)                     The model of these sites, if they determine one.
///   isSettled(model, population)          Whether a refit would change little.
///   mayMerge(first, second, ...)          A quick test that two models are worth fitting as one.
///   propose(fitter)                       Calls fitter.tryModel for new models.
///   reach(), slack()                      How far from its border a label is offered, and to sites where it
///                                         costs how much more than theirs.
///   pairwise()                            The Labelling's pairwise costs.
template <typename Family>
class ModelFitter {
 public:
  using Model = typename Family::Model;

  /// Labels must fit 16 bits, and merging is quadratic in their number.
  static constexpr int maxModels = 2000;

  /// models[0] stands for the outlier, and is not read.
  ModelFitter(Family& family, Labelling labelling, std::vector<Model> models, int64_t labelCost)
      : family_(family),
        labelling_(std::move(labelling)),
        models_(std::move(models)),
        layout_(labelling_, family.pairwise()) {
    setLabelCost(labelCost);
  }

  ModelFitter(const ModelFitter&) = delete;
  ModelFitter& operator=(const ModelFitter&) = delete;

  const Labelling& labelling() const { return labelling_; }
  Labelling& labelling() { return labelling_; }
  const std::vector<Model>& models() const { return models_; }
  Label labelCount() const { return static_cast<Label>(models_.size()); }
  int64_t labelCost() const { return labelCost_; }

  void setLabelCost(int64_t cost) {
    labelCost_ = cost;
    for (Label label = 0; label < labelCount(); ++label) labelling_.setLabelCost(label, label > 0 ? cost : 0);
  }

  /// Iterates until the energy falls by no more than `tolerance`, in integer costs.
  Convergence run(int maxIterations, int64_t tolerance, Progress progress) {
    Convergence result{.energy = {}, .stop = Stop::MaxIterations, .trace = {}};
    for (int iteration = 0; iteration < maxIterations && result.stop != Stop::Converged; ++iteration) {
      if (step(iteration, progress) <= tolerance) result.stop = Stop::Converged;
      result.energy = labelling_.energy(costScale);
      result.trace.push_back(result.energy.total());
    }
    return result;
  }

  /// The same, for a stage whose energies nobody reads.
  void settle(int maxIterations, int64_t tolerance, Progress progress) {
    for (int iteration = 0; iteration < maxIterations && step(iteration, progress) > tolerance;) ++iteration;
  }

  /// For a family to call now and then while it proposes, so that the caller can cancel.
  void reportProposing(double fraction) const { progress_.report(fraction / 2); }

  /// Offers a new model to `sites`, and keeps it if it pays for its label.
  bool tryModel(const Model& model, std::span<const Site> sites) {
    Label label = 1;
    while (label < labelCount() && labelling_.population(label) > 0) ++label;
    if (label > maxModels) return false;
    if (label == labelCount()) {
      models_.emplace_back();
      moved_ = true;
    }
    models_[label] = model;
    labelling_.setLabelCost(label, labelCost_);
    return offer(label, sites);
  }

  /// Offers a label to `sites`, and returns whether any took it.
  bool offer(Label label, std::span<const Site> sites) {
    const int64_t fall = expand(label, sites);
    fall_ += fall;
    return fall > 0;
  }

  /// Makes outliers of the members of each model for which keep(model, members) fails, whatever that does to
  /// the energy: for what a family knows beyond it.
  template <typename Keep>
  void keepModelsIf(Keep keep) {
    updateLayout();
    for (Label label = 1; label < labelCount(); ++label) {
      const std::span<const Site> members = layout_.members(label);
      if (!members.empty() && !keep(models_[label], members)) {
        assign(0, members);
        moved_ = true;
      }
    }
  }

  /// Merges the pairs for which same(first, second, touching) holds, whatever that does to the energy.
  template <typename Same>
  void mergeModelsIf(Same same) {
    updateLayout();
    forEachPair([&](Label first, Label second) {
      return same(models_[first], models_[second], layout_.borderCost(first, second) > 0) &&
             merge(first, second, std::numeric_limits<int64_t>::max());
    });
  }

  std::span<const Site> members(Label label) {
    updateLayout();
    return layout_.members(label);
  }

  /// The labels in use, by falling population.
  std::vector<Label> largestFirst() const {
    std::vector<uint64_t> keys;
    for (Label label = 1; label < labelCount(); ++label) {
      if (labelling_.population(label) > 0) keys.push_back(sortKey(-labelling_.population(label), label));
    }
    sortRising(keys);
    std::vector<Label> order(keys.size());
    std::ranges::transform(keys, order.begin(), indexOfKey);
    return order;
  }

  /// Each site's label, numbered from 1 in the order of largestFirst.
  std::vector<uint16_t> rankedLabels() const {
    std::vector<uint16_t> ranks(models_.size());
    for (uint16_t rank = 0; const Label label : largestFirst()) ranks[label] = ++rank;
    std::vector<uint16_t> labels(labelling_.labels().size());
    std::ranges::transform(labelling_.labels(), labels.begin(), [&](Label label) { return ranks[label]; });
    return labels;
  }

 private:
  /// One iteration. Returns how far the energy fell.
  int64_t step(int iteration, Progress progress) {
    progress_ = progress.iteration(iteration, 2);
    fall_ = 0;
    family_.propose(*this);
    expandLabels();
    refitModels();
    mergeModels();
    dissolveModels();
    return fall_;
  }

  void updateLayout() {
    if (std::exchange(moved_, false)) layout_.update(labelCount());
  }

  Cost costOf(Label label, Site site) const {
    return label == 0 ? family_.outlierCost(site) : family_.cost(models_[label], site);
  }

  void assign(Label label, std::span<const Site> sites) {
    for (const Site site : sites) labelling_.assign(site, label, costOf(label, site));
  }

  int64_t expand(Label label, std::span<const Site> sites) {
    costs_.resize(sites.size());
    std::ranges::transform(sites, costs_.begin(), [&](Site site) { return costOf(label, site); });
    const int64_t fall = labelling_.expand(label, sites, costs_);
    moved_ |= fall > 0;
    return fall;
  }

  void expandLabels() {
    updateLayout();
    // The outlier comes last, and takes only what no model has wanted.
    for (Label label = labelCount() - 1; label >= 0; --label) {
      if (label > 0 && labelling_.population(label) == 0) continue;
      const auto mayGain = [&](Site site) {
        return costOf(label, site) < labelling_.dataCosts()[site] + family_.slack();
      };
      offer(label, layout_.reach(label, family_.reach(), mayGain));
      progress_.report(1 - 0.5 * label / labelCount());
    }
  }

  /// How much the data term rises if `model` takes over `sites`.
  int64_t riseUnder(const Model& model, std::span<const Site> sites) const {
    int64_t rise = 0;
    for (const Site site : sites) rise += family_.cost(model, site) - labelling_.dataCosts()[site];
    return rise;
  }

  void refitModels() {
    updateLayout();
    for (Label label = 1; label < labelCount(); ++label) {
      const std::span<const Site> members = layout_.members(label);
      if (members.empty() || family_.isSettled(models_[label], members.size())) continue;
      const std::optional<Model> model = family_.fit(members, models_[label]);
      const int64_t rise = model ? riseUnder(*model, members) : 0;
      if (!model || rise >= 0) continue;
      models_[label] = *model;
      assign(label, members);
      fall_ -= rise;
    }
  }

  /// Fits one model to both labels' sites, unless that raises the data term by `saving` or more.
  bool merge(Label first, Label second, int64_t saving) {
    std::vector<Site> both(layout_.members(first).begin(), layout_.members(first).end());
    both.insert(both.end(), layout_.members(second).begin(), layout_.members(second).end());
    const std::optional<Model> model = family_.fit(both, models_[first]);
    const int64_t rise = model ? riseUnder(*model, both) : 0;
    if (!model || rise >= saving) return false;
    models_[first] = *model;
    assign(first, both);
    layout_.join(first, second);
    moved_ = true;
    fall_ += labelCost_;
    return true;
  }

  /// Calls visit(larger, smaller) for the pairs of labels that are still in use.
  template <typename Visit>
  void forEachPair(Visit visit) {
    const std::vector<Label> order = largestFirst();
    for (size_t i = 0; i < order.size(); ++i) {
      for (size_t j = i + 1; j < order.size() && labelling_.population(order[i]) > 0; ++j) {
        if (labelling_.population(order[j]) > 0) visit(order[i], order[j]);
      }
    }
  }

  /// The histogram term is left out of the saving: a merge can only lower it.
  void mergeModels() {
    forEachPair([&](Label first, Label second) {
      const int64_t border = layout_.borderCost(first, second);
      const int64_t saving = labelCost_ + border;
      return family_.mayMerge(models_[first], models_[second], border > 0, saving) &&
             merge(first, second, saving);
    });
  }

  /// An expansion frees a label only if one other takes all its sites. This shares them out among several.
  void dissolveModels() {
    updateLayout();
    const std::vector<Label> order = largestFirst();
    for (auto label = order.rbegin(); label != order.rend(); ++label) {
      const std::span<const Site> members = layout_.members(*label);
      if (std::ssize(members) != labelling_.population(*label)) continue;
      std::vector<Label> heirs{0};
      int64_t saving = labelCost_;
      for (const auto& [other, cost] : layout_.neighbours(*label)) {
        saving += cost;
        if (other > 0 && labelling_.population(other) > 0) heirs.push_back(other);
      }
      int64_t leastRise = 0;
      for (size_t i = 0; i < members.size() && leastRise < saving; ++i) {
        Cost least = costLimit;
        for (const Label heir : heirs) least = std::min(least, costOf(heir, members[i]));
        leastRise += least - labelling_.dataCosts()[members[i]];
      }
      if (leastRise < saving) dissolve(*label, members, heirs);
    }
  }

  void dissolve(Label label, std::span<const Site> members, std::span<const Label> heirs) {
    constexpr Cost eviction = costLimit / 2;
    for (const Site site : members) labelling_.assign(site, label, labelling_.dataCosts()[site] + eviction);
    int64_t fall = -std::ssize(members) * eviction;
    for (const Label heir : heirs) fall += expand(heir, members);
    if (fall > 0 && labelling_.population(label) == 0) {
      fall_ += fall;
    } else {
      assign(label, members);
    }
  }

  Family& family_;
  Labelling labelling_;
  std::vector<Model> models_;
  LabelLayout layout_;
  int64_t labelCost_ = 0;
  int64_t fall_ = 0;   ///< Of the energy, in this iteration.
  bool moved_ = true;  ///< Whether labels have changed since the layout was updated.
  Progress progress_;
  std::vector<Cost> costs_;
};

}  // namespace histocut::detail
