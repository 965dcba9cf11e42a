#include "histocut/stereo/plane_moves.hpp"

#include <algorithm>

#include "histocut/core/math.hpp"
#include "histocut/energy/labelling.hpp"
#include "histocut/stereo/plane_costs.hpp"
#include "histocut/stereo/plane_smoothness.hpp"
#include "histocut/stereo/slanted_planes.hpp"

namespace histocut::matching {
namespace {

constexpr int defaultRounds = 2;

/// Rounds end early when one lowers the energy by less than this share.
constexpr double leastProgress = 0.001;

// In sides of a superpixel: how far beyond its pixels a plane is offered, and the cells of the wide planes.
constexpr float spreadReach = 0.7F;
constexpr float strayReach = 0.4F;
constexpr std::array wideCells{10, 4};

constexpr int leastSamples = 8;
constexpr float fitTolerance = 1;

/// In pixels. Roughness is how far the noise of the semi-global result exceeds that of a clean pair.
constexpr float cleanNoise = 0.15F;

/// Planes closer than this at a pixel are not told apart there.
constexpr float leastAlike = 0.1F;
constexpr float alikeInRoughness = 1.5F;

/// Reported energies are in units of about one poor match.
constexpr double energyScale = 500;

/// The bounding box of each label's pixels.
std::vector<Rect> extentsOf(std::span<const Label> labels, int width, size_t labelCount) {
  std::vector<Rect> extents(labelCount);
  for (int y = 0; static_cast<size_t>(y) * width < labels.size(); ++y) {
    const Label* const row = &labels[static_cast<size_t>(y) * width];
    for (int x = 0, end = 0; x < width; x = end) {
      while (end < width && row[end] == row[x]) ++end;
      extents[row[x]] = extents[row[x]].hull({x, y, end, y + 1});
    }
  }
  return extents;
}

class PlaneMoves {
 public:
  PlaneMoves(const Pair& pair, const DisparityMaps& maps, DisparityRange range,
             const Superpixels& superpixels, const SlantedPlanes& start, double smoothness)
      : measured_(maps.left),
        side_(superpixels.side),
        roughness_(std::max(start.noise - cleanNoise, 0.0F)),
        planes_(start.planes),
        costs_(pair, maps, render(superpixels.index.data, planes_, measured_.bounds(), range), range,
               roughness_),
        graph_(SiteGraph::grid(measured_.width, measured_.height)),
        smoothness_(pair.left, planes_, smoothness),
        labelling_(graph_, smoothness_, superpixels.index.data, costsOf(superpixels.index.data)) {
    for (Site site = 0; site < graph_.siteCount(); ++site)
      smoothness_.setLabel(site, labelling_.labels()[site]);
  }

  const Labelling& labelling() const { return labelling_; }
  const std::vector<DisparityPlane>& planes() const { return planes_; }

  /// Offers each plane to the pixels around its own. A backward pass first offers it refitted to those.
  void spread(bool backward, Progress progress) {
    const std::vector<Rect> extents = extentsOf(labelling_.labels(), graph_.width(), planes_.size());
    for (size_t i = 0; i < extents.size(); ++i) {
      const auto label = static_cast<Label>(backward ? extents.size() - 1 - i : i);
      if (labelling_.population(label) == 0) continue;
      if (backward) {
        collect(extents[label],
                [&](int x, int y, float) { return labelling_.labels()[y * graph_.width() + x] == label; });
        if (samples_.size() > 2 * leastSamples)
          offerNew(samples_.refit(planes_[label], fitTolerance, false), extents[label].grown(2));
      }
      offer(label, extents[label].grown(margin(spreadReach)));
      if (i % 64 == 0) progress.report(static_cast<double>(i) / static_cast<double>(extents.size()));
    }
  }

  /// In each cell, offers a plane for the measured disparities that are far from their pixel's.
  void explainStrays(int shift, Progress progress) {
    forEachCell(side_, shift, progress, [&](const Rect& cell) {
      collect(cell, [&](int x, int y, float d) {
        return std::abs(planeAt(x, y).at(static_cast<float>(x), static_cast<float>(y)) - d) > fitTolerance;
      });
      if (samples_.size() >= leastSamples)
        offerNew(samples_.fitRobustly(fitTolerance, false, random_), cell.grown(margin(strayReach)));
    });
  }

  /// In each of some larger cells, offers the plane that most of it lies on. Such planes reach into wide
  /// areas with no texture or no match.
  void fitWide(int cellSide, int shift, Progress progress) {
    forEachCell(cellSide, shift, progress, [&](const Rect& cell) {
      collect(cell, [](int x, int y, float) { return (x + y) % 2 == 0; });
      if (samples_.size() < leastSamples) return;
      const DisparityPlane plane = samples_.fitRobustly(fitTolerance, false, random_);
      offerNew(samples_.refit(plane, fitTolerance, false), cell.grown(cellSide / 2));
    });
  }

 private:
  int margin(float sides) const { return roundTo(sides * static_cast<float>(side_)); }
  const DisparityPlane& planeAt(int x, int y) const {
    return planes_[labelling_.labels()[y * graph_.width() + x]];
  }

  std::vector<Cost> costsOf(std::span<const Label> labels) {
    std::vector<Cost> present(labels.size());
    const std::vector<Rect> extents = extentsOf(labels, graph_.width(), planes_.size());
    for (Label label = 0; label < static_cast<Label>(extents.size()); ++label) {
      const std::span<const Cost> costs = costs_.of(planes_[label], extents[label]);
      graph_.forEachSiteIn(extents[label], [&](Site site, int i) {
        if (labels[site] == label) present[site] = costs[i];
      });
    }
    return present;
  }

  template <typename Visit>
  void forEachCell(int cellSide, int shift, Progress progress, Visit visit) {
    const Rect bounds = graph_.bounds();
    const int start = -(shift * cellSide / 2 % cellSide);
    for (int top = start; top < bounds.bottom; top += cellSide) {
      for (int left = start; left < bounds.right; left += cellSide)
        visit(bounds.intersection({left, top, left + cellSide, top + cellSide}));
      progress.report(static_cast<double>(top + cellSide) / bounds.bottom);
    }
  }

  template <typename Keep>
  void collect(const Rect& cell, Keep keep) {
    samples_.clear();
    for (int y = cell.top; y < cell.bottom; ++y) {
      for (int x = cell.left; x < cell.right; ++x) {
        if (const float d = measured_(x, y); isKnown(d) && keep(x, y, d)) samples_.add(x, y, d);
      }
    }
  }

  bool offer(Label label, const Rect& around) {
    const Rect area = around.intersection(graph_.bounds());
    const std::span<Cost> costs = costs_.of(planes_[label], area);
    if (!smoothness_.forbidAlike(planes_[label], area, leastAlike + alikeInRoughness * roughness_, costs))
      return false;
    if (labelling_.expand(label, area, costs) == 0) return false;
    for (const Site site : labelling_.changed()) smoothness_.setLabel(site, label);
    return true;
  }

  void offerNew(const DisparityPlane& plane, const Rect& around) {
    planes_.push_back(plane);
    if (!offer(static_cast<Label>(planes_.size()) - 1, around)) planes_.pop_back();
  }

  const DisparityMap& measured_;
  int side_;
  float roughness_;
  std::vector<DisparityPlane> planes_;
  PlaneCosts costs_;
  SiteGraph graph_;
  PlaneSmoothness smoothness_;
  Labelling labelling_;
  Samples samples_;
  Random random_{1};
};

}  // namespace

StereoResult expandPlanes(const Pair& pair, const DisparityMaps& maps, DisparityRange range,
                          const Superpixels& superpixels, const SlantedPlanes& start,
                          const StereoOptions& options, Progress progress) {
  PlaneMoves moves(pair, maps, range, superpixels, start, options.smoothness.value_or(1));
  const int rounds = options.maxIterations.value_or(defaultRounds);
  Convergence convergence{{}, Stop::MaxIterations, {}};
  double before = moves.labelling().energy(energyScale).total();
  for (int round = 0; round < rounds && convergence.stop != Stop::Converged; ++round) {
    const Progress stage = progress.part(static_cast<double>(round) / rounds, (round + 1.0) / rounds);
    moves.fitWide(wideCells[0] * superpixels.side, round, stage.part(0, 0.25));
    moves.fitWide(wideCells[1] * superpixels.side, round, stage.part(0.25, 0.5));
    moves.explainStrays(round, stage.part(0.5, 0.55));
    moves.spread(round % 2 == 1, stage.part(0.55, 1));
    convergence.energy = moves.labelling().energy(energyScale);
    convergence.trace.push_back(convergence.energy.total());
    if (before - convergence.energy.total() <= leastProgress * before) convergence.stop = Stop::Converged;
    before = convergence.energy.total();
  }
  DisparityMap disparity = render(moves.labelling().labels(), moves.planes(), pair.left.bounds(), range);
  Bytes occluded = occlusionsOf(disparity, pair);
  return {std::move(disparity), std::move(occluded), range, convergence};
}

}  // namespace histocut::matching
