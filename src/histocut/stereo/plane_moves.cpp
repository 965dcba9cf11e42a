// The wasm compiles this file for size.
#include "histocut/stereo/plane_moves.hpp"

#include <algorithm>

namespace histocut::detail::matching {
namespace {

constexpr int leastSamples = 8;

// In pixels of disparity: how far from a plane its inliers lie, and the least gap that is a step.
constexpr float fitTolerance = 0.9F;
constexpr float leastStep = 0.3F;

/// A plane that a new fit would move by less than this is left as it is.
constexpr float leastRefit = 0.04F;

/// What each pixel of roughness adds to the least step, and to the distance at which a disparity is a stray.
constexpr float slackInRoughness = 8;

// In pixels: the cells in which steps are placed, and how far one moves at a time.
constexpr int stepCell = 24;
constexpr int stepReach = 6;

float disparityAt(const DisparityPlane& plane, int x, int y) {
  return plane.at(static_cast<float>(x), static_cast<float>(y));
}

}  // namespace

/// `reach` is under half a cell, so the moves of every other cell of every other row do not touch, and the
/// cells go in four such sets.
PlaneMoves::Cells PlaneMoves::cellsOf(int cellSide, int reach, int shift) const {
  const Rect bounds = measured_.bounds();
  const int start = -(shift % 2 * cellSide / 2);
  Cells grid;
  for (int set = 0; set < 4; ++set) {
    for (int top = start + set / 2 * cellSide; top < bounds.bottom; top += 2 * cellSide) {
      for (int left = start + set % 2 * cellSide; left < bounds.right; left += 2 * cellSide) {
        grid.cells.push_back(bounds.intersection({left, top, left + cellSide, top + cellSide}));
        grid.areas.push_back(around(grid.cells.back(), reach));
      }
    }
  }
  return grid;
}

void PlaneMoves::offerInCells(const Cells& grid, const Reports& reports,
                              FunctionRef<Proposal(const Rect&, Random&)> propose) {
  const Label first = pixels_.addLabels(static_cast<int>(grid.cells.size()));
  const auto offer = [&](int i, int member) {
    Random random(first + i);
    if (const Proposal plane = propose(grid.cells[i], random))
      pixels_.offer(first + i, *plane, grid.areas[i], member);
  };
  team_.forEachArea(grid.areas, 1, offer, reports);
}

void PlaneMoves::fitWide(int cellSide, int shift, Progress progress) {
  // About a thousand samples of a cell are enough.
  const int step = 1 + cellSide / 40;
  offerInCells(cellsOf(cellSide, cellSide / 4 - 1, shift), {progress, 4},
               [&](const Rect& cell, Random& random) -> Proposal {
                 Samples samples;
                 for (int y = cell.top; y < cell.bottom; y += step) {
                   for (int x = cell.left; x < cell.right; x += step) {
                     if (isKnown(measured_(x, y))) samples.add(x, y, measured_(x, y));
                   }
                 }
                 if (samples.size() < leastSamples) return {};
                 return samples.refit(samples.fitRobustly(fitTolerance, false, random), fitTolerance, false);
               });
}

void PlaneMoves::explainStrays(int cellSide, int shift, Progress progress) {
  const float farthest = 1 + slackInRoughness * pixels_.roughness();
  offerInCells(cellsOf(cellSide, 2 * cellSide / 5, shift), {progress, 256},
               [&](const Rect& cell, Random& random) -> Proposal {
                 Samples strays;
                 for (int y = cell.top; y < cell.bottom; ++y) {
                   for (int x = cell.left; x < cell.right; ++x) {
                     // An unknown disparity fails the comparison.
                     if (std::abs(disparityAt(pixels_.planes()[pixels_.labels()(x, y)], x, y) -
                                  measured_(x, y)) > farthest)
                       strays.add(x, y, measured_(x, y));
                   }
                 }
                 if (strays.size() < leastSamples) return {};
                 return strays.fitRobustly(fitTolerance, false, random);
               });
}

void PlaneMoves::refit(Progress progress) {
  std::vector<PlaneMoments> inliers(pixels_.planes().size());
  for (int y = 0; y < measured_.height; ++y) {
    for (int x = 0; x < measured_.width; ++x) {
      const Label label = pixels_.labels()(x, y);
      if (std::abs(disparityAt(pixels_.planes()[label], x, y) - measured_(x, y)) < fitTolerance)
        inliers[label].add(x, y, measured_(x, y));
    }
  }
  const double least = leastRefit + pixels_.roughness();
  const std::vector<Rect> extents = pixels_.extents();
  std::vector<Label> labels;
  std::vector<Rect> areas;
  for (Label label = 0; label < std::ssize(extents); ++label) {
    const PlaneMoments& own = inliers[label];
    if (own.count <= 2 * leastSamples) continue;
    if (meanSquaredGap(own, closestPlane(own, false), pixels_.planes()[label]) < least * least) continue;
    labels.push_back(label);
    areas.push_back(extents[label]);
  }
  const auto replace = [&](int i, int member) {
    pixels_.replace(labels[i], closestPlane(inliers[labels[i]], false), areas[i], member);
  };
  team_.forEachArea(areas, 1, replace, {progress, 256});
}

/// For each label that has a step in a cell, the bounds of those steps.
std::vector<std::pair<Label, Rect>> PlaneMoves::stepsIn(const Rect& cell) const {
  const float least = leastStep + slackInRoughness * pixels_.roughness();
  std::vector<std::pair<Label, Rect>> steps;
  const auto visit = [&](int x, int y, Label own, Label other) {
    if (std::abs(disparityAt(pixels_.planes()[own], x, y) - disparityAt(pixels_.planes()[other], x, y)) <
        least)
      return;
    for (const Label label : {own, other}) {
      auto found = std::ranges::find(steps, label, &std::pair<Label, Rect>::first);
      if (found == steps.end()) found = steps.insert(found, {label, {}});
      found->second = found->second.hull({x, y, x + 1, y + 1});
    }
  };
  for (int y = cell.top; y < cell.bottom; ++y) {
    const Label* const row = pixels_.labels().row(y);
    const Label* const above = pixels_.labels().row(std::max(y - 1, 0));
    for (int x = cell.left; x < cell.right; ++x) {
      if (x > 0 && row[x] != row[x - 1]) visit(x, y, row[x], row[x - 1]);
      if (row[x] != above[x]) visit(x, y, row[x], above[x]);
    }
  }
  return steps;
}

void PlaneMoves::placeSteps(int shift, Progress progress) {
  const Cells grid = cellsOf(stepCell, stepReach, shift);
  const auto offer = [&](int i, int member) {
    for (const auto& [label, steps] : stepsIn(grid.cells[i]))
      pixels_.offer(label, around(steps, stepReach), member);
  };
  team_.forEachArea(grid.areas, 1, offer, {progress, 64});
}

}  // namespace histocut::detail::matching
