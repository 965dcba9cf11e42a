#include "histocut/matte/band.hpp"

#include <cmath>
#include <functional>
#include <numeric>

#include "histocut/core/math.hpp"
#include "histocut/image/changes.hpp"
#include "histocut/image/marks.hpp"
#include "histocut/matte/alpha.hpp"

namespace histocut::detail::matting {
namespace {

// Chamfer steps, in half pixels.
constexpr int straightStep = 2;
constexpr int diagonalStep = 3;
constexpr int maxReach = 250;

// The band's radii, over the side of a square with the photo's area.
constexpr double sharpRadius = 0.007;
constexpr double softRadius = 0.07;
/// The side of the cells in which softness is measured, in the same units.
constexpr double cellSide = 0.03;

/// The mean of min(α, 1 − α) over the trial band at a sharp edge, and in hair.
constexpr double sharpSoftness = 0.06;
constexpr double hairSoftness = 0.22;

constexpr size_t maxTrialPixels = 600'000;

/// Lowers `row` to what the steps from the row next to it give. Both have a spare value at each end.
void relaxRow(uint8_t* __restrict row, const uint8_t* __restrict next, int width) {
  for (int x = 1; x <= width; ++x) {
    const uint8_t diagonal = std::min(next[x - 1], next[x + 1]) + diagonalStep;
    const uint8_t straight = next[x] + straightStep;
    row[x] = std::min(row[x], std::min(diagonal, straight));
  }
}

/// Each pixel's distance to one that borders the other side, up to `reach`, with a rim of one pixel.
/// An edge against transparency is no boundary: no background colour is mixed in there.
Plane<uint8_t> distancesToBoundary(const Level& level, int reach) {
  const int width = level.width();
  Plane<uint8_t> distances(width + 2, level.height() + 2, reach);
  const auto seed = [&](int x, int y) {
    uint8_t* row = distances.row(y + 1) + 1;
    for (int at = x, value = 0; at >= 0 && value < row[at]; --at, value += straightStep) row[at] = value;
    for (int at = x + 1, value = straightStep; at < width && value < row[at]; ++at, value += straightStep) {
      row[at] = value;
    }
  };
  const auto seedPair = [&](int x, int y, int otherX, int otherY) {
    if ((level.roleAt(x, y) | level.roleAt(otherX, otherY)) != role::sides) return;
    seed(x, y);
    seed(otherX, otherY);
  };
  for (int y = 0; y < level.height(); ++y) {
    const uint8_t* row = level.alpha.row(y);
    forEachChange(row, row + 1, width - 1, [&](int x) { seedPair(x, y, x + 1, y); });
    if (y > 0) forEachChange(row, row - width, width, [&](int x) { seedPair(x, y, x, y - 1); });
  }
  for (int y = 2; y <= level.height(); ++y) relaxRow(distances.row(y), distances.row(y - 1), width);
  for (int y = level.height() - 1; y >= 1; --y) relaxRow(distances.row(y), distances.row(y + 1), width);
  return distances;
}

/// Whether no neighbour on the same side is farther from the boundary.
bool isPeak(const Level& level, const Plane<uint8_t>& distances, int x, int y) {
  const Rect around = Rect{x, y, x + 1, y + 1}.grown(1).intersection(level.alpha.bounds());
  const int side = level.roleAt(x, y) & role::sides;
  const uint8_t own = distances(x + 1, y + 1);
  for (int v = around.top; v < around.bottom; ++v) {
    for (int u = around.left; u < around.right; ++u) {
      if (distances(u + 1, v + 1) > own && (level.roleAt(u, v) & side) != 0) return false;
    }
  }
  return true;
}

/// A radius in chamfer steps.
int reachOf(double radius, const Level& level) {
  const double pixels = radius * std::sqrt(static_cast<double>(level.alpha.data.size()));
  return std::clamp(roundTo(pixels * straightStep), 3 * straightStep, maxReach);
}

/// Opens the band as far as `reaches` says for each square of `cellSize` pixels.
void openTo(Level& level, const Plane<uint8_t>& reaches, int cellSize) {
  const int width = level.width();
  const Plane<uint8_t> distances = distancesToBoundary(level, std::ranges::max(reaches.data));
  const int sharpReach = reachOf(sharpRadius, level);
  const std::vector<uint8_t> none(width, 0);
  std::vector<uint8_t> reach(width);
  std::vector<uint8_t> isInBand(width);
  for (int y = 0; y < level.height(); ++y) {
    for (int x = 0; y % cellSize == 0 && x < width; ++x) reach[x] = reaches(x / cellSize, y / cellSize);
    const uint8_t* row = distances.row(y + 1) + 1;
    std::transform(row, row + width, reach.begin(), isInBand.begin(), std::less());
    forEachChange(isInBand.data(), none.data(), width, [&](int x) {
      uint8_t& pixelRole = level.pixel(x, y)[3];
      if (pixelRole == 0) return;
      pixelRole |= role::unknown;
      if (reach[x] > sharpReach) pixelRole |= role::soft;
      if (isPeak(level, distances, x, y)) pixelRole |= role::ridge;
    });
  }
}

/// A copy of at most `maxTrialPixels`, with every visible pixel on one side. `scale` is its pixels' size.
Level reduced(const Level& level, int& scale, Team& team) {
  if (level.alpha.data.size() <= maxTrialPixels) return level;
  Level half = halved(level, team);
  for (size_t i = 0; i < half.alpha.data.size(); ++i) {
    uint8_t& pixelRole = half.image.data[4 * i + 3];
    if ((pixelRole & role::unknown) != 0)
      pixelRole = half.alpha.data[i] != 0 ? role::object : role::background;
  }
  scale *= 2;
  return reduced(half, scale, team);
}

/// For each cell, the mean of min(α, 1 − α) over the unknown pixels in it and in the cells around it.
Plane<double> measureSoftness(const Level& level, int cellSize) {
  Plane<int> sums(divideUp(level.width(), cellSize), divideUp(level.height(), cellSize));
  Plane<int> counts = sums;
  for (int y = 0; y < level.height(); ++y) {
    for (int x = 0; x < level.width(); ++x) {
      if ((level.roleAt(x, y) & role::unknown) == 0) continue;
      sums(x / cellSize, y / cellSize) += std::min<int>(level.alpha(x, y), 255 - level.alpha(x, y));
      counts(x / cellSize, y / cellSize) += 255;
    }
  }
  Plane<double> softness(sums.width, sums.height);
  for (int y = 0; y < sums.height; ++y) {
    for (int x = 0; x < sums.width; ++x) {
      const Rect around = Rect{x, y, x + 1, y + 1}.grown(1).intersection(sums.bounds());
      const auto total = [&](const Plane<int>& plane) {
        const std::vector<int> values = plane.crop(around).data;
        return std::accumulate(values.begin(), values.end(), 0.0);
      };
      softness(x, y) = total(sums) / (total(counts) + 1);
    }
  }
  return softness;
}

/// Puts the visible pixels that are marked as object or background on that side, and makes them known.
void bindMarks(Level& level, std::span<const LabelledRun> marks) {
  for (const auto& [run, mark] : marks) {
    for (int x = run.left; x < run.right && mark != hairMark; ++x) {
      if (level.roleAt(x, run.y) == 0) continue;
      level.pixel(x, run.y)[3] = mark == objectMark ? role::object : role::background;
      level.alpha(x, run.y) = mark == objectMark ? 255 : 0;
    }
  }
}

void openHair(Level& level, std::span<const LabelledRun> marks) {
  for (const auto& [run, mark] : marks) {
    for (int x = run.left; x < run.right && mark == hairMark; ++x) {
      uint8_t& pixelRole = level.pixel(x, run.y)[3];
      if (pixelRole != 0) pixelRole = (pixelRole & role::sides) | role::unknown | role::soft | role::hair;
    }
  }
}

}  // namespace

void openBand(Level& level, std::span<const LabelledRun> marks, Team& team, const Progress& progress) {
  bindMarks(level, marks);
  int scale = 1;
  Level trial = reduced(level, scale, team);
  openTo(trial, Plane<uint8_t>(1, 1, reachOf(sharpRadius, trial)), std::max(trial.width(), trial.height()));
  estimateAlpha(trial, team, progress);

  const int cellSize = divideUp(reachOf(cellSide, trial), straightStep);
  const Plane<double> softness = measureSoftness(trial, cellSize);
  Plane<uint8_t> reaches(softness.width, softness.height);
  std::ranges::transform(softness.data, reaches.data.begin(), [&](double soft) {
    const double hairiness = std::clamp((soft - sharpSoftness) / (hairSoftness - sharpSoftness), 0.0, 1.0);
    return reachOf(sharpRadius + hairiness * (softRadius - sharpRadius), level);
  });
  openTo(level, reaches, cellSize * scale);
  bindMarks(level, marks);
  openHair(level, marks);
}

}  // namespace histocut::detail::matting
