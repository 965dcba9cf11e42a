#include "histocut/stereo/plane_moves.hpp"

#include <algorithm>

#include "histocut/core/math.hpp"
#include "histocut/stereo/plane_labels.hpp"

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

/// Which planes are offered, and where.
class PlaneMoves {
 public:
  PlaneMoves(PlaneLabels& pixels, const DisparityMap& measured, int side, Team& team)
      : pixels_(pixels), measured_(measured), side_(side), team_(team) {}

  /// Offers each plane to the pixels around its own. A backward pass first offers it refitted to those.
  void spread(bool backward, Progress progress) {
    const std::vector<Rect> extents = pixels_.extents();
    std::vector<Label> labels;
    std::vector<Rect> areas;
    for (size_t i = 0; i < extents.size(); ++i) {
      const auto label = static_cast<Label>(backward ? extents.size() - 1 - i : i);
      if (extents[label].empty()) continue;
      labels.push_back(label);
      areas.push_back(around(extents[label], margin(spreadReach)));
    }
    const Label firstRefit = pixels_.addLabels(backward ? static_cast<int>(labels.size()) : 0);
    const auto offer = [&](int i, int member) {
      const Label label = labels[i];
      const Rect& extent = extents[label];
      if (!isInUse(label, extent)) return;
      if (backward) {
        const Samples own =
            collect(extent, [&](int x, int y, float) { return pixels_.labels()(x, y) == label; });
        if (own.size() > 2 * leastSamples) {
          pixels_.offer(firstRefit + i, own.refit(pixels_.planes()[label], fitTolerance, false),
                        around(extent, 2), member);
        }
      }
      pixels_.offer(label, areas[i], member);
    };
    team_.forEachArea(areas, 1, offer, {progress, 64});
  }

  /// In each cell, offers a plane for the measured disparities that are far from their pixel's.
  void explainStrays(int shift, Progress progress) {
    offerInCells(
        side_, margin(strayReach), shift, {progress, 256}, [&](const Rect& cell, Random& random) -> Proposal {
          const Samples strays = collect(cell, [&](int x, int y, float d) {
            const DisparityPlane& plane = pixels_.planes()[pixels_.labels()(x, y)];
            return std::abs(plane.at(static_cast<float>(x), static_cast<float>(y)) - d) > fitTolerance;
          });
          if (strays.size() < leastSamples) return {};
          return strays.fitRobustly(fitTolerance, false, random);
        });
  }

  /// In each of some larger cells, offers the plane that most of it lies on. Such planes reach into wide
  /// areas with no texture or no match.
  void fitWide(int cellSide, int shift, Progress progress) {
    offerInCells(
        cellSide, cellSide / 2 - 1, shift, {progress, 4}, [&](const Rect& cell, Random& random) -> Proposal {
          const Samples samples = collect(cell, [](int x, int y, float) { return (x + y) % 2 == 0; });
          if (samples.size() < leastSamples) return {};
          return samples.refit(samples.fitRobustly(fitTolerance, false, random), fitTolerance, false);
        });
  }

 private:
  using Proposal = std::optional<DisparityPlane>;

  int margin(float sides) const { return roundTo(sides * static_cast<float>(side_)); }
  Rect around(const Rect& area, int reach) const {
    return area.grown(reach).intersection(measured_.bounds());
  }

  bool isInUse(Label label, const Rect& extent) const {
    for (int y = extent.top; y < extent.bottom; ++y) {
      const Label* const row = pixels_.labels().row(y);
      if (std::find(row + extent.left, row + extent.right, label) != row + extent.right) return true;
    }
    return false;
  }

  /// Offers each cell's proposal as far as `reach` around it. That is under half a cell, so the moves of
  /// every other cell of every other row do not touch, and the cells go in four such sets.
  void offerInCells(int cellSide, int reach, int shift, const Reports& reports,
                    FunctionRef<Proposal(const Rect&, Random&)> propose) {
    const Rect bounds = measured_.bounds();
    const int start = -(shift * cellSide / 2 % cellSide);
    std::vector<Rect> cells;
    std::vector<Rect> areas;
    for (int set = 0; set < 4; ++set) {
      for (int top = start + set / 2 * cellSide; top < bounds.bottom; top += 2 * cellSide) {
        for (int left = start + set % 2 * cellSide; left < bounds.right; left += 2 * cellSide) {
          cells.push_back(bounds.intersection({left, top, left + cellSide, top + cellSide}));
          areas.push_back(around(cells.back(), reach));
        }
      }
    }
    const Label first = pixels_.addLabels(static_cast<int>(cells.size()));
    const auto offer = [&](int i, int member) {
      Random random(first + i);
      if (const Proposal plane = propose(cells[i], random))
        pixels_.offer(first + i, *plane, areas[i], member);
    };
    team_.forEachArea(areas, 1, offer, reports);
  }

  template <typename Keep>
  Samples collect(const Rect& cell, Keep keep) const {
    Samples samples;
    for (int y = cell.top; y < cell.bottom; ++y) {
      for (int x = cell.left; x < cell.right; ++x) {
        if (const float d = measured_(x, y); isKnown(d) && keep(x, y, d)) samples.add(x, y, d);
      }
    }
    return samples;
  }

  PlaneLabels& pixels_;
  const DisparityMap& measured_;
  int side_;
  Team& team_;
};

}  // namespace

StereoResult expandPlanes(const Pair& pair, const DisparityMaps& maps, DisparityRange range,
                          const Superpixels& superpixels, const SlantedPlanes& start,
                          const StereoOptions& options, Team& team, Progress progress) {
  PlaneLabels pixels(pair, maps, range, superpixels, start, options.smoothness.value_or(1), team);
  PlaneMoves moves(pixels, maps.left, superpixels.side, team);
  const int rounds = options.maxIterations.value_or(defaultRounds);
  Convergence convergence{{}, Stop::MaxIterations, {}};
  double before = pixels.energy().total();
  for (int round = 0; round < rounds && convergence.stop != Stop::Converged; ++round) {
    const Progress stage = progress.part(static_cast<double>(round) / rounds, (round + 1.0) / rounds);
    moves.fitWide(wideCells[0] * superpixels.side, round, stage.part(0, 0.25));
    moves.fitWide(wideCells[1] * superpixels.side, round, stage.part(0.25, 0.5));
    moves.explainStrays(round, stage.part(0.5, 0.55));
    moves.spread(round % 2 == 1, stage.part(0.55, 1));
    convergence.energy = pixels.energy();
    convergence.trace.push_back(convergence.energy.total());
    if (before - convergence.energy.total() <= leastProgress * before) convergence.stop = Stop::Converged;
    before = convergence.energy.total();
  }
  DisparityMap disparity = render(pixels.labels().data, pixels.planes(), pair.left.bounds(), range);
  Bytes occluded = occlusionsOf(disparity, pair);
  return {std::move(disparity), std::move(occluded), range, convergence};
}

}  // namespace histocut::matching
