#include "histocut/fit/plane_family.hpp"

#include <utility>

#include "histocut/core/order.hpp"
#include "histocut/fit/plane_shape.hpp"

namespace histocut::detail {
namespace {

/// A proposal starts from a square of this many samples a side.
constexpr int blockSide = 4;

/// A proposal grows over samples within about 2.2 deviations.
constexpr double inlierCost = 2.2 * costScale;

}  // namespace

PlaneFamily::PlaneFamily(Plane<DepthSample> samples, const Settings& settings)
    : samples_(std::move(samples)),
      settings_(settings),
      graph_(SiteGraph::grid(samples_.width, samples_.height)),
      pairwise_(Potts{samples_.data.data(), settings.smoothness}),
      random_(settings.seed),
      clutter_(samples_.data.size()),
      inComponent_(samples_.data.size()) {}

std::optional<PlaneModel> PlaneFamily::fit(std::span<const Site> sites, const Model& /*start*/) const {
  PlaneMoments moments;
  for (const Site site : sites) samples_.data[site].addTo(moments);
  return PlaneModel::fit(moments, settings_.sampling);
}

/// A large plane does not move when its border does.
bool PlaneFamily::isSettled(const Model& model, size_t population) const {
  const auto count = static_cast<double>(population);
  return std::abs(count - model.moments.count) < count * (count > 8000 ? 0.1 : 0.01);
}

bool PlaneFamily::mayMerge(const Model& first, const Model& second, bool touching, int64_t saving) const {
  if (cosineBetween(first.plane, second.plane, settings_.sampling.camera) < (touching ? 0.8 : 0.998))
    return false;
  const std::optional<Model> joint = PlaneModel::fit(first.moments + second.moments, settings_.sampling);
  const auto gaussianCost = [](const Model& model) {
    const double variance =
        model.moments.meanSquare(model.plane) * model.inverseScatter * model.inverseScatter;
    return model.moments.count * (variance / 2 + model.logScatter) * costScale;
  };
  return joint && gaussianCost(*joint) - gaussianCost(first) - gaussianCost(second) < 2.0 * saving;
}

Rect PlaneFamily::blockAt(Site corner) const {
  return Rect{0, 0, blockSide, blockSide}
      .shifted(corner % samples_.width, corner / samples_.width)
      .intersection(samples_.bounds());
}

std::optional<PlaneModel> PlaneFamily::fitBlock(Site corner) const {
  PlaneMoments moments;
  graph_.forEachSiteIn(blockAt(corner), [&](Site site, int) {
    if (!samples_.data[site].missing()) samples_.data[site].addTo(moments);
  });
  return moments.count >= 7 ? PlaneModel::fit(moments, settings_.sampling) : std::nullopt;
}

/// Whether a block is mostly untried, and its samples are explained badly.
bool PlaneFamily::isPromising(Site corner, const Labelling& labelling) const {
  int64_t excess = 0;
  int tried = 0;
  graph_.forEachSiteIn(blockAt(corner), [&](Site site, int) {
    if (!samples_.data[site].missing()) excess += labelling.dataCosts()[site] - badCost();
    tried += tried_[site];
  });
  return excess > 0 && tried < 6;
}

/// The corners of the flat blocks that are explained badly so far, in a random order that favours the
/// flattest.
std::vector<Site> PlaneFamily::findSeeds(const Labelling& labelling) {
  std::vector<uint64_t> ranked;
  for (int y = 0; y < samples_.height; y += blockSide / 2) {
    for (int x = 0; x < samples_.width; x += blockSide / 2) {
      const Site corner = y * samples_.width + x;
      const Site middle = std::min(corner + samples_.width + 1, graph_.siteCount() - 1);
      if (labelling.dataCosts()[middle] <= badCost() || tried_[middle] != 0 ||
          !isPromising(corner, labelling))
        continue;
      const std::optional<Model> block = fitBlock(corner);
      if (!block) continue;
      const double variance =
          block->moments.meanSquare(block->plane) * block->inverseScatter * block->inverseScatter;
      if (!(variance < 1.5)) continue;
      const auto rank =
          static_cast<uint32_t>(256 * (variance + blockSide * blockSide - block->moments.count)) +
          random_.below(64);
      ranked.push_back(sortKey(rank, corner));
    }
  }
  sortRising(ranked);
  std::vector<Site> corners(ranked.size());
  std::ranges::transform(ranked, corners.begin(), indexOfKey);
  return corners;
}

/// Collects the connected sites around a block that the model explains better than their labels do, and
/// returns their plane. While `refitting`, the model follows the component as it grows.
std::optional<PlaneModel> PlaneFamily::grow(Model model, Site corner, const Labelling& labelling,
                                            bool refitting) {
  component_.clear();
  gain_ = 0;
  PlaneMoments moments;
  const auto visit = [&](Site site) {
    if (inComponent_[site] != 0) return;
    const Cost offered = cost(model, site);
    if (offered >= labelling.dataCosts()[site] || offered > inlierCost + model.logScatter * costScale) return;
    gain_ += labelling.dataCosts()[site] - offered;
    inComponent_[site] = 1;
    component_.push_back(site);
    samples_.data[site].addTo(moments);
  };
  graph_.forEachSiteIn(blockAt(corner), [&](Site site, int) { visit(site); });
  for (size_t next = 0, refitAt = 24; next < component_.size(); ++next) {
    const Site site = component_[next];
    graph_.forEachEdgeAt(site, [&](const Edge& edge) { visit(edge.first + edge.second - site); });
    if (!refitting || component_.size() < refitAt) continue;
    if (!gainsEnough()) break;
    model = PlaneModel::fit(moments, settings_.sampling).value_or(model);
    refitAt += refitAt / 2;
  }
  for (const Site site : component_) {
    inComponent_[site] = 0;
    tried_[site] = 1;
  }
  return PlaneModel::fit(moments, settings_.sampling);
}

/// Whether the component gains enough for each site. If not, it is a bulge in the planes that hold it.
bool PlaneFamily::gainsEnough() const {
  return gain_ >= int64_t{leastGain()} * std::ssize(component_);
}

/// Whether the component is off the clutter, and is not the warp of a plane that holds part of it.
bool PlaneFamily::isNew(const Model& model, const ModelFitter<PlaneFamily>& fitter) const {
  std::vector<size_t> taken(fitter.labelCount());
  size_t onClutter = 0;
  for (const Site site : component_) {
    ++taken[fitter.labelling().labels()[site]];
    onClutter += clutter_[site];
  }
  for (Label label = 1; label < fitter.labelCount(); ++label) {
    if (8 * taken[label] > component_.size() &&
        isSameSurface(fitter.models()[label], model, true, settings_.sampling))
      return false;
  }
  return 2 * onClutter <= component_.size();
}

/// The known plane of which the component is a detached piece, such as a wall seen through a gap, or 0.
Label PlaneFamily::findOwner(const Model& model, const ModelFitter<PlaneFamily>& fitter) const {
  Label owner = 0;
  double least = model.moments.meanSquare(model.plane) + 1.0;
  for (Label label = 1; label < fitter.labelCount(); ++label) {
    const Model& known = fitter.models()[label];
    const double variance =
        model.moments.meanSquare(known.plane) * known.inverseScatter * known.inverseScatter;
    if (variance >= least || fitter.labelling().population(label) < 4 * std::ssize(component_) ||
        cosineBetween(known.plane, model.plane, settings_.sampling.camera) < 0.97)
      continue;
    least = variance;
    owner = label;
  }
  return owner;
}

/// The component is riddled with samples that the noise kept out. Smoothness may bring them in.
void PlaneFamily::widenComponent() {
  for (const Site site : component_) inComponent_[site] = 1;
  for (size_t next = 0, end = component_.size(); next < end; ++next) {
    const Site site = component_[next];
    graph_.forEachEdgeAt(site, [&](const Edge& edge) {
      const Site neighbour = edge.first + edge.second - site;
      if (std::exchange(inComponent_[neighbour], 1) == 0) component_.push_back(neighbour);
    });
  }
  for (const Site site : component_) inComponent_[site] = 0;
}

/// Algorithm 4 of the thesis: sample, take the connected inliers, refit, take them again. A block's moments
/// stand in for three points, and each proposal competes for its sites at once, so that no later sample is
/// spent on a plane that has been found.
void PlaneFamily::propose(ModelFitter<PlaneFamily>& fitter) {
  if (round_++ >= settings_.proposalRounds) return;
  const Labelling& labelling = fitter.labelling();
  tried_ = clutter_;
  const std::vector<Site> seeds = findSeeds(labelling);
  for (size_t i = 0; i < seeds.size(); ++i) {
    if (i % 1024 == 0) fitter.reportProposing(static_cast<double>(i) / seeds.size());
    if (!isPromising(seeds[i], labelling)) continue;
    std::optional<Model> model = fitBlock(seeds[i]);
    if (model) model = grow(*model, seeds[i], labelling, true);
    if (!model || gain_ < fitter.labelCost() / 4 || !gainsEnough()) continue;
    model = grow(*model, seeds[i], labelling, false);
    if (!model || !gainsEnough() || !isNew(*model, fitter)) continue;
    if (const Label owner = findOwner(*model, fitter); owner > 0) {
      widenComponent();
      fitter.offer(owner, component_);
    } else if (gain_ > fitter.labelCost() && isWellSeen(*model, settings_.sampling)) {
      widenComponent();
      fitter.tryModel(*model, component_);
    }
  }
}

}  // namespace histocut::detail
