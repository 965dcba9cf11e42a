// The wasm compiles this file for size.
#include "histocut/energy/sweeps.hpp"

#include <algorithm>
#include <utility>
#include <vector>

namespace histocut {
namespace {

template <typename C>
bool isNegligible(int64_t fall, const BasicLabelling<C>& labelling, const SweepOptions& options) {
  return static_cast<double>(fall) <= options.tolerance * options.scale * labelling.graph().siteCount();
}

/// Which search each sweep of expansions uses. Quick ones do most of the work. An early broad one finds the
/// merges that they miss; and whenever they stall, a harder one checks, up to the exact one that proves a
/// local minimum.
class SearchPlan {
 public:
  SearchPlan(bool hasChoice, bool needsProof)
      : search_(hasChoice ? Search::Quick : Search::Exact), hasChoice_(hasChoice), needsProof_(needsProof) {}

  Search search() const { return search_; }

  /// Takes the outcome of a sweep. Returns whether to stop.
  bool advance(bool stalled) {
    if (search_ == Search::Quick) {
      if (stalled && broadSweeps_ > 0 && !needsProof_) return true;
      if (stalled || broadSweeps_ == 0) search_ = broadSweeps_++ < 2 ? Search::Broad : Search::Exact;
      return false;
    }
    if (stalled && (search_ == Search::Exact || !needsProof_)) return true;
    if (hasChoice_) search_ = stalled ? Search::Exact : Search::Quick;
    return false;
  }

 private:
  Search search_;
  bool hasChoice_;
  bool needsProof_;
  int broadSweeps_ = 0;
};

/// Calls sweep(progress) until it returns true.
template <typename C, typename Sweep>
Convergence converge(const BasicLabelling<C>& labelling, const SweepOptions& options, Progress progress,
                     Sweep sweep) {
  const auto energy = [&] {
    return options.evaluate ? options.evaluate(labelling.labels()) : labelling.energy(options.scale);
  };
  Convergence result{.energy = {}, .stop = Stop::MaxIterations, .trace = {}};
  if (options.maxSweeps == 0) result.energy = energy();
  double done = 0;
  while (result.iterations() < options.maxSweeps && result.stop != Stop::Converged) {
    // The number of sweeps is not known, so each takes a share of what is left.
    const double next = done + (1 - done) * std::max(0.35, 1.0 / (options.maxSweeps - result.iterations()));
    if (sweep(progress.part(done, next))) result.stop = Stop::Converged;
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
  SearchPlan plan(labelling.hasQuickSearch(), options.tolerance == 0);
  int idleMoves = 0;
  return converge(labelling, options, progress, [&](Progress stage) {
    const Search search = plan.search();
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
    const bool done = plan.advance(idleMoves == labelCount || isNegligible(fall, labelling, options));
    if (plan.search() != search) idleMoves = 0;
    return done;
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

  // Each pair has one turn a sweep. It is skipped unless its sites or their neighbours changed since the
  // last.
  const int64_t turnsInSweep = int64_t{labelCount} * (labelCount - 1) / 2;
  int64_t turn = 0;
  std::vector<int64_t> disturbed(labelCount, 0);

  const auto swapPair = [&](Label alpha, Label beta) {
    sites.clear();
    alphaCosts.clear();
    betaCosts.clear();
    for (const auto& [own, other] : {std::pair(alpha, beta), std::pair(beta, alpha)}) {
      for (const Site site : members[own]) {
        const C cost = data(site, other);
        if (cost == basicForbidden<C>) continue;
        sites.push_back(site);
        (own == alpha ? alphaCosts : betaCosts).push_back(labelling.dataCosts()[site]);
        (own == alpha ? betaCosts : alphaCosts).push_back(cost);
      }
    }
    const int64_t gain = labelling.swap(alpha, beta, sites, alphaCosts, betaCosts);
    for (const Site site : labelling.changed()) {
      labelling.graph().forEachEdgeAt(site, [&](const Edge& edge) {
        disturbed[labels[edge.first]] = disturbed[labels[edge.second]] = turn;
      });
    }
    if (gain > 0) {
      disturbed[alpha] = disturbed[beta] = turn;
      sites.resize(members[alpha].size() + members[beta].size());
      std::ranges::merge(members[alpha], members[beta], sites.begin());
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
        const bool stale = std::max(disturbed[alpha], disturbed[beta]) >= ++turn - turnsInSweep;
        if (stale && !(members[alpha].empty() && members[beta].empty())) fall += swapPair(alpha, beta);
      }
    }
    return isNegligible(fall, labelling, options);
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
