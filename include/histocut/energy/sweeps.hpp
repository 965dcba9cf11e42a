#pragma once

#include <functional>
#include <span>
#include <type_traits>

#include "histocut/core/convergence.hpp"
#include "histocut/core/progress.hpp"
#include "histocut/energy/labelling.hpp"

/// Moves over a fixed set of labels, repeated until none helps (Boykov, Veksler and Zabih 2001).
///
///   const SiteGraph graph = SiteGraph::grid(width, height);
///   Labelling labelling = cheapestLabelling(graph, pairwise, labelCount, data);
///   labelling.setHistogram(bins, scale);
///   const Convergence result = expandAll(labelling, labelCount, data, {.scale = scale}, progress);
namespace histocut {

struct SweepOptions {
  int maxSweeps = 100;

  /// Stop once a sweep lowers the energy by no more than this for each site, in the units of the reported
  /// energy. At 0, `Stop::Converged` means that no move lowers it at all. Above 0, no expansion is
  /// `Search::Exact`. A hundredth of a typical edge's cost gives up little, and saves most of the time.
  double tolerance = 0;

  /// Reported energies are the integer ones divided by this.
  double scale = 1;

  /// For each label, the part of the sites where expansions offer it. Empty means everywhere.
  std::span<const Rect> areas{};

  /// If set, this gives the reported energies: for a caller that has the costs from before rounding.
  std::function<Energy(std::span<const Label> labels)> evaluate{};
};

/// A start for the sweeps: each site at its cheapest label, the lowest of equals. Every site must allow one.
/// On a grid the costs are first summed over a square of the given radius, from 0 to 5. For noisy costs that
/// start is far closer to the end, and saves the first sweep most of its work.
template <typename C>
BasicLabelling<C> cheapestLabelling(const SiteGraph& graph, const BasicPairwise<C>& pairwise, int labelCount,
                                    const std::type_identity_t<BasicDataCosts<C>>& data, int radius = 3,
                                    Progress progress = {});

/// Sweeps of α-expansions, for pairwise costs that are a metric. Data costs are asked for one label at a
/// time.
template <typename C>
Convergence expandAll(BasicLabelling<C>& labelling, int labelCount,
                      const std::type_identity_t<BasicDataCosts<C>>& data, const SweepOptions& options = {},
                      Progress progress = {});

/// Sweeps of α-β swaps, for a semi-metric. `data(site, label)` gives one data cost.
template <typename C>
Convergence swapAll(BasicLabelling<C>& labelling, int labelCount,
                    const std::type_identity_t<std::function<C(Site, Label)>>& data,
                    const SweepOptions& options = {}, Progress progress = {});

}  // namespace histocut
