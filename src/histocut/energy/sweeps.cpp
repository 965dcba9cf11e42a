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

/// Sums costs over the square around each site, as far as it lies within the bounds.
template <typename C>
void sumOverSquares(std::span<const C> costs, const Rect& bounds, int radius, std::span<C> sums) {
  const int width = bounds.right;
  std::vector<C> padded(width + 2 * radius, 0);
  C* const __restrict columns = padded.data() + radius;
  for (int y = -radius; y < bounds.bottom; ++y) {
    if (y + radius < bounds.bottom) {
      for (int x = 0; x < width; ++x)
        columns[x] += std::min(costs[(y + radius) * width + x], basicCostLimit<C>);
    }
    if (y < 0) continue;
    C* const __restrict row = sums.data() + y * width;
    std::copy_n(columns, width, row);
    for (int dx = 1; dx <= radius; ++dx) {
      for (int x = 0; x < width; ++x) row[x] += columns[x - dx] + columns[x + dx];
    }
    if (y >= radius) {
      for (int x = 0; x < width; ++x)
        columns[x] -= std::min(costs[(y - radius) * width + x], basicCostLimit<C>);
    }
  }
}

template <typename C>
void keepCheaper(int count, Label label, const C* costs, const C* sums, Label* __restrict labels,
                 C* __restrict chosen, C* __restrict lowest) {
  for (int site = 0; site < count; ++site) {
    const C cost = costs[site];
    const C sum = sums[site];
    const C cheaper = -static_cast<C>((cost != basicForbidden<C>)&(sum < lowest[site]));
    labels[site] ^= (labels[site] ^ label) & static_cast<Label>(cheaper);
    chosen[site] ^= (chosen[site] ^ cost) & cheaper;
    lowest[site] ^= (lowest[site] ^ sum) & cheaper;
  }
}

}  // namespace

template <typename C>
BasicLabelling<C> cheapestLabelling(const SiteGraph& graph, const BasicPairwise<C>& pairwise, int labelCount,
                                    const std::type_identity_t<BasicDataCosts<C>>& data, int radius,
                                    Progress progress) {
  const int count = graph.siteCount();
  std::vector<Label> labels(count, 0);
  std::vector<C> chosen(count, 0);
  std::vector<C> lowest(count, basicForbidden<C>);
  std::vector<C> costs(count);
  std::vector<C> sums(count);
  for (Label label = 0; label < labelCount && count > 0; ++label) {
    progress.report(static_cast<double>(label) / labelCount);
    data(label, graph.bounds(), costs);
    sumOverSquares<C>(costs, graph.bounds(), graph.isGrid() ? radius : 0, sums);
    keepCheaper(count, label, costs.data(), sums.data(), labels.data(), chosen.data(), lowest.data());
  }
  return {graph, pairwise, std::move(labels), std::move(chosen)};
}

template <typename C>
Convergence expandAll(BasicLabelling<C>& labelling, int labelCount,
                      const std::type_identity_t<BasicDataCosts<C>>& data, const SweepOptions& options,
                      Progress progress) {
  std::vector<C> buffer(labelling.graph().siteCount());
  // Quick moves run until they stall, and only then the exact ones that prove a local minimum.
  Search search = labelling.hasQuickSearch() ? Search::Quick : Search::Exact;
  int idleMoves = 0;
  const auto sweep = [&](Progress stage) {
    int64_t fall = 0;
    for (Label alpha = 0; alpha < labelCount && idleMoves < labelCount; ++alpha) {
      stage.report(static_cast<double>(alpha) / labelCount);
      const Rect area = options.areas.empty() ? labelling.graph().bounds() : options.areas[alpha];
      const std::span<C> costs(buffer.data(), area.area());
      if (!area.empty()) data(alpha, area, costs);
      const int64_t gain = labelling.expand(alpha, area, costs, search);
      idleMoves = gain > 0 ? 0 : idleMoves + 1;
      fall += gain;
    }
    return fall;
  };
  return converge(labelling, options, progress, [&](Progress stage) {
    const int64_t fall = sweep(stage.part(0, search == Search::Quick ? 0.5 : 1));
    if (fall > 0 || search == Search::Exact || options.tolerance > 0) return fall;
    search = Search::Exact;
    idleMoves = 0;
    return sweep(stage.part(0.5, 1));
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

template Labelling cheapestLabelling(const SiteGraph&, const Pairwise&, int, const DataCosts&, int, Progress);
template BasicLabelling<int64_t> cheapestLabelling(const SiteGraph&, const BasicPairwise<int64_t>&, int,
                                                   const BasicDataCosts<int64_t>&, int, Progress);
template Convergence expandAll(Labelling&, int, const DataCosts&, const SweepOptions&, Progress);
template Convergence swapAll(Labelling&, int, const std::function<Cost(Site, Label)>&, const SweepOptions&,
                             Progress);
template Convergence expandAll(BasicLabelling<int64_t>&, int, const BasicDataCosts<int64_t>&,
                               const SweepOptions&, Progress);
template Convergence swapAll(BasicLabelling<int64_t>&, int, const std::function<int64_t(Site, Label)>&,
                             const SweepOptions&, Progress);

}  // namespace histocut
