#include "histocut/matte/band.hpp"

#include <cmath>

#include "histocut/core/math.hpp"
#include "histocut/mask/changes.hpp"

namespace histocut::matting {
namespace {

// Chamfer steps, in half pixels.
constexpr int straightStep = 2;
constexpr int diagonalStep = 3;
constexpr int maxReach = 250;

/// The band's radius, over the side of a square with the photo's area.
constexpr double radiusShare = 0.012;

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

/// Whether no neighbour is farther from the boundary.
bool isPeak(const uint8_t* distance, int stride) {
  const auto rowPeak = [](const uint8_t* at) { return std::max(at[0], std::max(at[-1], at[1])); };
  return std::max(rowPeak(distance), std::max(rowPeak(distance - stride), rowPeak(distance + stride))) <=
         *distance;
}

}  // namespace

void openBand(Level& level) {
  const double radius = radiusShare * std::sqrt(static_cast<double>(level.alpha.data.size()));
  const int reach = std::clamp(roundTo(radius * straightStep), 3 * straightStep, maxReach);
  const Plane<uint8_t> distances = distancesToBoundary(level, reach);
  const std::vector<uint8_t> none(level.width(), 0);
  std::vector<uint8_t> inBand(level.width());
  for (int y = 0; y < level.height(); ++y) {
    const uint8_t* row = distances.row(y + 1) + 1;
    std::transform(row, row + level.width(), inBand.begin(),
                   [reach](uint8_t value) { return value ^ reach; });
    forEachChange(inBand.data(), none.data(), level.width(), [&](int x) {
      uint8_t& pixelRole = level.pixel(x, y)[3];
      if (pixelRole != 0) pixelRole |= role::unknown | (isPeak(row + x, distances.width) ? role::ridge : 0);
    });
  }
}

}  // namespace histocut::matting
