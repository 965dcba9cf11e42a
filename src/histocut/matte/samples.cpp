#include "histocut/matte/samples.hpp"

#include <bit>
#include <cmath>

#include "histocut/core/math.hpp"
#include "histocut/core/simd_lanes.hpp"

namespace histocut::detail::matting {

SampleMap::SampleMap(const Level& level, uint8_t side)
    : level_(level), members_(divideUp(level.width(), cellSize), divideUp(level.height(), cellSize)) {
  gather(side);
  if (empty_) gather(side | role::unknown | role::ridge);
  if (!empty_) findNearestCells();
}

void SampleMap::gather(int sampleRole) {
  const int wholeCells = level_.width() / cellSize;
  for (int y = 0; y < level_.height(); ++y) {
    uint16_t* members = members_.row(y / cellSize);
    const uint8_t* pixels = level_.pixel(0, y);
    const int shift = y % cellSize * cellSize;
    for (int cell = 0; cell < wholeCells; ++cell) {
      const simd::I32x4 roles = simd::load<simd::I32x4>(pixels + 16 * cell) >> 24;
      members[cell] |= simd::laneBits((roles & ~role::soft) == sampleRole) << shift;
    }
    for (int x = wholeCells * cellSize; x < level_.width(); ++x) {
      members[wholeCells] |= ((level_.roleAt(x, y) & ~role::soft) == sampleRole) << (shift + x % cellSize);
    }
  }
  empty_ = std::ranges::all_of(members_.data, [](uint16_t bits) { return bits == 0; });
}

/// Two sweeps in which each cell adopts a neighbour's nearest cell if that is nearer than its own.
void SampleMap::findNearestCells() {
  const int width = members_.width;
  const int height = members_.height;
  constexpr int32_t farAway = -(1 << 29);
  nearest_ = Plane<Cell>(width, height, {farAway, farAway});
  for (const int step : {1, -1}) {
    const int firstX = step > 0 ? 0 : width - 1;
    const int firstY = step > 0 ? 0 : height - 1;
    for (int y = firstY; y >= 0 && y < height; y += step) {
      Cell* row = nearest_.row(y);
      const Cell* previous = nearest_.row(y == firstY ? y : y - step);
      const uint16_t* members = members_.row(y);
      Cell best = row[firstX];
      for (int x = firstX; x >= 0 && x < width; x += step) {
        const auto distance = [&](Cell cell) {
          return int64_t{cell.x - x} * (cell.x - x) + int64_t{cell.y - y} * (cell.y - y);
        };
        if (members[x] != 0) {
          best = {x, y};
        } else {
          if (distance(previous[x]) < distance(best)) best = previous[x];
          if (distance(row[x]) < distance(best)) best = row[x];
        }
        row[x] = best;
      }
    }
  }
}

SampleMap::Cell SampleMap::cellAt(int x, int y) const {
  return nearest_(std::clamp(x / cellSize, 0, nearest_.width - 1),
                  std::clamp(y / cellSize, 0, nearest_.height - 1));
}

float SampleMap::distanceFrom(int x, int y) const {
  const Cell cell = cellAt(x, y);
  const int dx = cell.x * cellSize + cellSize / 2 - x;
  const int dy = cell.y * cellSize + cellSize / 2 - y;
  return std::sqrt(static_cast<float>(int64_t{dx} * dx + int64_t{dy} * dy));
}

const uint8_t* SampleMap::near(int x, int y, uint32_t choice) const {
  const Cell cell = cellAt(x, y);
  const int first = static_cast<int>(choice % 16);
  const int member = (first + std::countr_zero(std::rotr(members_(cell.x, cell.y), first))) % 16;
  return level_.pixel(cell.x * cellSize + member % cellSize, cell.y * cellSize + member / cellSize);
}

}  // namespace histocut::detail::matting
