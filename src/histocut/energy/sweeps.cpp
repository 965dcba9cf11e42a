#include "histocut/energy/sweeps.hpp"

#include <algorithm>
#include <utility>
#include <vector>

namespace histocut {
namespace {

/// Calls sweep(progress), which returns how far the energy fell, until that is little enough.
template <typename C, typename Sweep>
Convergence converge(const BasicLabelling<C>& labelling, const SweepOptions& options, Progress progress,
                     Sweep sweep) {
  const auto energy = [&] {
    return options.evaluate ? options.evaluate(labelling.labels()) : labelling.energy(options.scale);
  };
  const double negligible = options.tolerance * options.scale * labelling.graph().siteCount();
  Convergence result{.energy = {}, .stop = Stop::MaxIterations, .trace = {}};
  if (options.maxSweeps == 0) result.energy = energy();
  double done = 0;
  while (result.iterations() < options.maxSweeps && result.stop != Stop::Converged) {
    // The number of sweeps is not known, so each takes a share of what is left.
    const double next = done + (1 - done) * std::max(0.35, 1.0 / (options.maxSweeps - result.iterations()));
    if (static_cast<double>(sweep(progress.part(done, next))) <= negligible) result.stop = Stop::Converged;
    done = next;
    result.energy = energy();
    result.trace.push_back(result.energy.total());
  }
  progress.report(1);
  return result;
}

}  // namespace

template <typename C>
BasicLabelling<C> cheapestLabelling(const SiteGraph& graph, const BasicPairwise<C>& pairwise, int labelCount,
                                    const std::type_identity_t<BasicDataCosts<C>>& data) {
  std::vector<Label> labels(graph.siteCount(), 0);
  std::vector<C> lowest(labels.size(), basicForbidden<C>);
  std::vector<C> costs(labels.size());
  for (Label label = 0; label < labelCount; ++label) {
    data(label, graph.bounds(), costs);
    for (size_t site = 0; site < costs.size(); ++site) {
      labels[site] = costs[site] < lowest[site] ? label : labels[site];
      lowest[site] = std::min(lowest[site], costs[site]);
    }
  }
  return {graph, pairwise, std::move(labels), std::move(lowest)};
}

template <typename C>
Convergence expandAll(BasicLabelling<C>& labelling, int labelCount,
                      const std::type_identity_t<BasicDataCosts<C>>& data, const SweepOptions& options,
                      Progress progress) {
  std::vector<C> buffer(labelling.graph().siteCount());
  int idleMoves = 0;
  return converge(labelling, options, progress, [&](Progress stage) {
    int64_t fall = 0;
    for (Label alpha = 0; alpha < labelCount && idleMoves < labelCount; ++alpha) {
      stage.report(static_cast<double>(alpha) / labelCount);
      const Rect area = options.areas.empty() ? labelling.graph().bounds() : options.areas[alpha];
      const std::span<C> costs(buffer.data(), area.area());
      if (!area.empty()) data(alpha, area, costs);
      const int64_t gain = labelling.expand(alpha, area, costs);
      idleMoves = gain > 0 ? 0 : idleMoves + 1;
      fall += gain;
    }
    return fall;
  });
}

template <typename C>
Convergence swapAll(BasicLabelling<C>& labelling, int labelCount,
                    const std::type_identity_t<std::function<C(Site, Label)>>& data,
                    const SweepOptions& options, Progress progress) {
  const std::vector<Label>& labels = labelling.labels();
  std::vector<std::vector<Site>> members(labelCount);
  for (Site site = 0; site < std::ssize(labels); ++site) members[labels[site]].push_back(site);
  std::vector<Site> sites;
  std::vector<C> alphaCosts;
  std::vector<C> betaCosts;

  const auto swapPair = [&](Label alpha, Label beta) {
    sites.resize(members[alpha].size() + members[beta].size());
    std::ranges::merge(members[alpha], members[beta], sites.begin());
    alphaCosts.clear();
    betaCosts.clear();
    for (const Site site : sites) {
      alphaCosts.push_back(labels[site] == alpha ? labelling.dataCosts()[site] : data(site, alpha));
      betaCosts.push_back(labels[site] == beta ? labelling.dataCosts()[site] : data(site, beta));
    }
    const int64_t gain = labelling.swap(alpha, beta, sites, alphaCosts, betaCosts);
    if (gain > 0) {
      members[alpha].clear();
      members[beta].clear();
      for (const Site site : sites) members[labels[site]].push_back(site);
    }
    return gain;
  };

  return converge(labelling, options, progress, [&](Progress stage) {
    int64_t fall = 0;
    for (Label alpha = 0; alpha < labelCount; ++alpha) {
      stage.report(static_cast<double>(alpha) / labelCount);
      for (Label beta = alpha + 1; beta < labelCount; ++beta) {
        if (!members[alpha].empty() || !members[beta].empty()) fall += swapPair(alpha, beta);
      }
    }
    return fall;
  });
}

template Labelling cheapestLabelling(const SiteGraph&, const Pairwise&, int, const DataCosts&);
template Convergence expandAll(Labelling&, int, const DataCosts&, const SweepOptions&, Progress);
template Convergence swapAll(Labelling&, int, const std::function<Cost(Site, Label)>&, const SweepOptions&,
                             Progress);
template Convergence expandAll(BasicLabelling<int64_t>&, int, const BasicDataCosts<int64_t>&,
                               const SweepOptions&, Progress);
template Convergence swapAll(BasicLabelling<int64_t>&, int, const std::function<int64_t(Site, Label)>&,
                             const SweepOptions&, Progress);

}  // namespace histocut
