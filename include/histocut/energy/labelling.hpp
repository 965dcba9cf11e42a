#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "histocut/core/convergence.hpp"
#include "histocut/core/rect.hpp"
#include "histocut/energy/binary_energy.hpp"
#include "histocut/energy/costs.hpp"
#include "histocut/energy/count_chords.hpp"
#include "histocut/energy/count_terms.hpp"
#include "histocut/energy/grid_expansion.hpp"
#include "histocut/energy/site_graph.hpp"

namespace histocut {

/// How hard an expansion over a rectangle of a grid looks, when there is a histogram term or label costs.
/// Each takes about a third of the time of the one before it.
enum class Search {
  Exact,  ///< It finds the best move.
  Broad,  ///< It nearly always does.
  Quick,  ///< It misses moves that pay only because many sites of one bin join alpha together.
};

/// A label for each site, and the moves that lower the energy (Nilsson 2015, 2.37)
///
///   Σ data(site, label) + Σ pairwise(edge, labels) − weight · Σ n ln n + Σ cost of each label in use,
///
/// where n runs over the number of sites of each label in each bin. The last two terms are optional.
///
/// It holds each site's present data cost and no other: a move brings the costs of the label that it offers.
/// So labels may be invented as the search goes, such as one for each proposed plane. A move may cover any
/// part of the sites. Those outside keep their labels, and still count in edges, bins and label costs. A move
/// takes time in proportion to its part, and allocates nothing once one as large has run.
///
/// A move is kept only if the energy falls. It is the best of its kind, and the smallest of the best, given
/// the bound on the histogram term that CountTerms describes. Where a pairwise cost breaks the triangle
/// inequality, an expansion minimises an upper bound on it instead.
///
/// sweeps.hpp runs moves to convergence. Nothing here checks its arguments; minimize.hpp does.
template <typename C>
class BasicLabelling {
 public:
  /// `dataCosts` are those of `labels`, and none is forbidden. `graph` and `pairwise` must outlive the
  /// object. What `pairwise` returns may change between moves, as when planes are refitted.
  BasicLabelling(const SiteGraph& graph, const BasicPairwise<C>& pairwise, std::vector<Label> labels,
                 std::vector<C> dataCosts);

  /// Adds the histogram term, or with a weight of 0 removes it. `bins` holds any number for each site, and is
  /// copied. `weight` is in the units of the costs, and at most costLimit / 32. Memory grows with the bins in
  /// use times the highest label.
  void setHistogram(std::span<const uint32_t> bins, double weight) {
    counts_.setHistogram(bins, weight, labels_);
  }

  /// What it costs to use a label at all: 0 until set, and never negative.
  void setLabelCost(Label label, int64_t cost) { counts_.setLabelCost(label, cost); }

  /// Lets expansions on a grid keep their flows from sweep to sweep, in at most this much memory. It saves
  /// time on hard problems, and changes no result.
  void keepFlows(size_t bytes) { grid_.keepFlows(bytes); }

  /// α-expansion: each site of `area` keeps its label or takes `alpha`. `costs` are alpha's data costs there,
  /// row by row, and may be `forbidden`. Returns how far the energy fell. On a grid this is the fast form.
  int64_t expand(Label alpha, const Rect& area, std::span<const C> costs, Search search = Search::Exact);

  /// The same over any distinct sites, with one cost for each. It suits sites that are few and scattered.
  int64_t expand(Label alpha, std::span<const Site> sites, std::span<const C> costs);

  /// α-β swap: each of `sites`, all labelled `alpha` or `beta`, takes either. It needs no triangle
  /// inequality.
  int64_t swap(Label alpha, Label beta, std::span<const Site> sites, std::span<const C> alphaCosts,
               std::span<const C> betaCosts);

  /// Sets a site's label and data cost, whatever that does to the energy: for refitted or merged models.
  void assign(Site site, Label label, C dataCost);

  const SiteGraph& graph() const { return *graph_; }
  const std::vector<Label>& labels() const { return labels_; }
  const std::vector<C>& dataCosts() const { return dataCosts_; }

  /// The sites that the last move changed, in no special order.
  std::span<const Site> changed() const { return changed_; }

  /// Whether the kinds of Search differ here.
  bool hasQuickSearch() const {
    return graph_->isGrid() && (counts_.hasHistogram() || counts_.hasLabelCosts());
  }

  /// How many sites have a label.
  int population(Label label) const { return counts_.population(label); }

  /// The energy, summed afresh over all sites and divided by `scale`.
  Energy energy(double scale = 1) const;

 private:
  /// A label and its data cost at a site.
  struct Choice {
    Site site;
    Label label;
    C cost;
  };

  Site siteOf(int node) const { return grid_.rowOf(node) * graph_->width() + grid_.columnOf(node); }
  void findShortlist(Label alpha, const Rect& area, std::span<const C> costs, Search search);
  void clearMove();
  void offer(Site site, C alphaCost, Label other, C otherCost);
  std::span<const int32_t> cutOffers(Label alpha);
  int64_t expandOffers(Label alpha);
  int64_t exchange(Choice& choice);
  int64_t keepIfLower();

  const SiteGraph* graph_;
  const BasicPairwise<C>* pairwise_;
  std::vector<Label> labels_;
  std::vector<C> dataCosts_;
  detail::CountTerms counts_;

  // The move in hand: sites_[i] takes alpha, or others_[i].
  std::vector<Site> sites_;
  std::vector<Label> others_;
  std::vector<C> alphaCosts_;
  std::vector<C> otherCosts_;
  std::vector<int32_t> variable_;  ///< For each site its i, or −1.
  std::vector<Choice> choices_;
  std::vector<Site> changed_;
  BinaryEnergy binary_;
  detail::GridExpansion<C> grid_;
  detail::CountChords chords_;
  std::vector<int32_t> shortlist_;  ///< Nodes of grid_.
};

using Labelling = BasicLabelling<Cost>;

}  // namespace histocut
