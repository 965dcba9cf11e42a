#include "histocut/fit/homography_family.hpp"

#include <algorithm>
#include <array>

#include "histocut/core/math.hpp"

#include "histocut/geometry/homography_fit.hpp"

namespace histocut::detail {
namespace {

/// The degrees of freedom of Student's distribution. Right matches have heavy tails: one in twenty is off by
/// five times the median.
constexpr double freedom = 2;

/// In the units of HomographyModel::variance.
constexpr double mostVariance = 9;

/// Samples are drawn among this many neighbours; smoothness joins the nearest few.
constexpr int sampledNeighbours = 20;
constexpr int joinedNeighbours = 8;

constexpr int mostBatches = 6;  ///< In one iteration.
constexpr int drawsInBatch = 100;
constexpr int polishedInBatch = 5;

std::vector<Match> thinned(std::span<const Match> matches, int step) {
  std::vector<Match> kept;
  for (size_t i = 0; i < matches.size(); i += step) kept.push_back(matches[i]);
  return kept;
}

/// Whether the matches cover an area. Along a line, in either view, the noise alone would settle the map.
bool spansAnArea(std::span<const Match> matches, std::span<const Site> sites, double noise) {
  const auto isWide = [&](double Match::* xOf, double Match::* yOf) {
    const auto count = static_cast<double>(sites.size());
    Scatter scatter;
    double x = 0;
    double y = 0;
    for (const Site site : sites) {
      x += matches[site].*xOf / count;
      y += matches[site].*yOf / count;
    }
    for (const Site site : sites) {
      const double dx = matches[site].*xOf - x;
      const double dy = matches[site].*yOf - y;
      scatter = {scatter.xx + dx * dx, scatter.xy + dx * dy, scatter.yy + dy * dy};
    }
    const auto [across, along] = scatter.eigenvalues();
    return across > 9 * noise * noise * count && across > along / 2500;
  };
  return isWide(&Match::x1, &Match::y1) && isWide(&Match::x2, &Match::y2);
}

}  // namespace

HomographyFamily::HomographyFamily(std::span<const Match> matches, const Settings& settings)
    : matches_(matches),
      settings_(settings),
      step_(1 + static_cast<int>(matches.size()) / 2500),
      neighbours_(thinned(matches, step_), sampledNeighbours),
      graph_(MatchNeighbours(matches, joinedNeighbours).mutualGraph()),
      pairwise_(Potts{settings.smoothness / 2}),
      random_(settings.seed) {}

/// In units of the model's own variance.
double HomographyFamily::squaredError(const Model& model, Site site) const {
  return model.map.squaredError(matches_[site]) / (model.variance * settings_.noise * settings_.noise);
}

Cost HomographyFamily::cost(const Model& model, Site site) const {
  const double spread = 1 + squaredError(model, site) / freedom;
  if (!(spread < 1e4)) return settings_.outlierCost + 32 * static_cast<Cost>(costScale) + 2 * slack();
  return roundTo(costScale * (portableLog(model.variance) + (freedom / 2 + 1) * portableLog(spread)));
}

/// Expectation-maximisation for the map and its variance. The first step weighs all sites alike, so that it
/// can reach those that `start` is far from.
std::optional<HomographyModel> HomographyFamily::fit(std::span<const Site> sites, const Model& start) const {
  if (sites.size() < 4 || !spansAnArea(matches_, sites, settings_.noise)) return std::nullopt;
  const auto count = static_cast<double>(sites.size());
  Match centre;
  for (const Site site : sites) {
    const Match& match = matches_[site];
    centre = {centre.x1 + match.x1 / count, centre.y1 + match.y1 / count, centre.x2 + match.x2 / count,
              centre.y2 + match.y2 / count};
  }
  Model model = start;
  std::vector<double> weights(sites.size(), 1);
  for (int step = 0; step < (sites.size() > 4 ? 5 : 1); ++step) {
    HomographyFit equations(centre);
    for (size_t i = 0; i < sites.size(); ++i) equations.add(matches_[sites[i]], weights[i]);
    const std::optional<Homography> map = equations.solve();
    if (!map) return std::nullopt;
    model.map = *map;
    double scatter = 0;
    double total = 0;
    for (size_t i = 0; i < sites.size(); ++i) {
      const double error = std::min(squaredError(model, sites[i]), 1e9);
      const double weight = (freedom + 2) / (freedom + error);
      scatter += weight * error;
      total += weight;
      // The linear equations' residuals are z times the geometric ones.
      const double z = std::max(map->map(matches_[sites[i]].x1, matches_[sites[i]].y1).z, 0.1);
      weights[i] = weight / (z * z);
    }
    model.variance = std::clamp(model.variance * scatter / (2 * total) * count / std::max(count - 4, 1.0),
                                1.0, mostVariance);
  }
  return model;
}

/// The homography of a match that is explained badly and a few others: mostly its neighbours, which are
/// likely to share its plane, and sometimes any, for a plane whose matches are sparse.
std::optional<HomographyModel> HomographyFamily::sample(const Labelling& labelling) {
  const auto anyMatch = [&] { return static_cast<Site>(random_.below(divideUp(graph_.siteCount(), step_))); };
  Site first = anyMatch();
  if (const Site rival = anyMatch();
      labelling.dataCosts()[rival * step_] > labelling.dataCosts()[first * step_])
    first = rival;
  std::array<Site, 4> sites{first};
  for (size_t i = 1; i < sites.size(); ++i) {
    const std::span<const Site> near = neighbours_.of(sites[random_.below(i)]);
    const uint32_t range = std::min<uint32_t>(near.size(), 5U << random_.below(3));
    sites[i] = random_.below(16) == 0 ? anyMatch() : near[random_.below(range)];
    if (std::count(sites.begin(), sites.begin() + i, sites[i]) > 0)
      sites[i] = near[random_.below(near.size())];
  }
  for (Site& site : sites) site *= step_;
  return fit(sites, {.map = {}, .variance = 1});
}

/// What the data term would gain by a model, judged on every `step`th match.
HomographyFamily::Proposal HomographyFamily::score(const Model& model, const Labelling& labelling, int step) {
  gainers_.clear();
  int64_t gain = 0;
  for (Site site = 0; site < graph_.siteCount(); site += step) {
    const Cost saving = labelling.dataCosts()[site] - cost(model, site);
    if (saving <= 0) continue;
    gain += saving;
    gainers_.push_back(site);
  }
  return {model, gain * step};
}

/// Refits a model to the matches that gain by it, for as long as that gains more.
HomographyFamily::Proposal HomographyFamily::polish(Proposal proposal, const Labelling& labelling) {
  proposal = score(proposal.model, labelling, step_);
  for (int round = 0; round < 8; ++round) {
    const std::optional<Model> refitted = fit(gainers_, proposal.model);
    const Proposal next = refitted ? score(*refitted, labelling, step_) : Proposal{};
    if (next.gain <= proposal.gain) break;
    proposal = next;
  }
  return proposal;
}

/// Draws a batch of samples, polishes the best few, and offers them in the order of their gains.
void HomographyFamily::propose(ModelFitter<HomographyFamily>& fitter) {
  if (graph_.siteCount() < 4) return;
  const Labelling& labelling = fitter.labelling();
  const auto keepBest = [](std::vector<Proposal>& proposals, const Proposal& proposal, size_t count) {
    proposals.insert(std::ranges::upper_bound(proposals, proposal.gain, std::greater(), &Proposal::gain),
                     proposal);
    if (proposals.size() > count) proposals.pop_back();
  };
  for (int batch = 0, failures = 0; batch < mostBatches && failures < 2; ++batch) {
    fitter.reportProposing(0);
    std::vector<Proposal> sampled;
    for (int draw = 0; draw < drawsInBatch; ++draw) {
      if (const std::optional<Model> model = sample(labelling))
        keepBest(sampled, score(*model, labelling, step_), polishedInBatch);
    }
    std::vector<Proposal> polished;
    for (const Proposal& proposal : sampled) keepBest(polished, polish(proposal, labelling), sampled.size());
    bool kept = false;
    for (const Proposal& proposal : polished) {
      if (2 * score(proposal.model, labelling, 1).gain < fitter.labelCost()) continue;
      if (!spansAnArea(matches_, gainers_, settings_.noise)) continue;
      gainers_.clear();
      for (Site site = 0; site < graph_.siteCount(); ++site) {
        if (cost(proposal.model, site) < labelling.dataCosts()[site] + slack()) gainers_.push_back(site);
      }
      kept |= fitter.tryModel(proposal.model, gainers_);
    }
    if (!kept) ++failures;
  }
}

}  // namespace histocut::detail
