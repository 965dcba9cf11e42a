#include "histocut/cutout/level_colors.hpp"

#include <algorithm>
#include <cmath>

#include "histocut/core/math.hpp"
#include "histocut/cutout/recipes.hpp"

namespace histocut {

/// Pixels on a lattice over the object and its surroundings.
struct LevelColors::Sample {
  Sample(const Pyramid& pyramid, const Window& window, const Mask& mask, const Rect& object) {
    constexpr double wanted = 6000;

    const Rect area =
        object.grown(8 + std::max(object.width(), object.height()) / 4).intersection(mask.bounds());
    const int step = 1 + static_cast<int>(std::sqrt(static_cast<double>(area.area()) / wanted));
    pixels = Pixels(divideUp(area.width(), step), divideUp(area.height(), step));
    sides = Mask(pixels.width, pixels.height);
    Pixels neighbours = pixels;
    for (int j = 0; j < pixels.height; ++j) {
      const int y = area.top + j * step;
      const Pixels row = pyramid.read(window.within({area.left, y, area.right, y + 1}));
      for (int i = 0; i < pixels.width; ++i) {
        pixels(i, j) = row.data[i * step];
        neighbours(i, j) = row.data[std::min(i * step + 1, row.width - 1)];
        sides(i, j) = mask(area.left + i * step, y);
      }
    }
    pixels = toOpponent(std::move(pixels));
    neighbours = toOpponent(std::move(neighbours));
    int64_t sum = 0;
    for (size_t i = 0; i < pixels.data.size(); ++i) {
      if ((pixels.data[i] & neighbours.data[i]) != transparent)
        sum += squaredDistance(pixels.data[i], neighbours.data[i]);
    }
    meanSquare = 1 + static_cast<float>(sum) / static_cast<float>(pixels.data.size());
  }

  Pixels pixels;
  Mask sides;
  float meanSquare;
};

LevelColors::LevelColors(const Pyramid& pyramid, const Window& window, const Mask& mask, const Rect& object)
    : LevelColors(Sample(pyramid, window, mask, object)) {}

LevelColors::LevelColors(const Sample& sample)
    : palette_(sample.pixels, roundTo(refinementRecipe.paletteSize), refinementRecipe.reach),
      meanSquare_(sample.meanSquare) {
  const Plane<uint8_t> bins = palette_.binsOf(sample.pixels);
  Histograms counts{};
  std::array<float, 2> totals{1, 1};
  for (size_t i = 0; i < bins.data.size(); ++i) {
    if (sample.pixels.data[i] == transparent) continue;
    ++counts[sample.sides.data[i] & 1][bins.data[i]];
    ++totals[sample.sides.data[i] & 1];
  }
  for (int side = 0; side < 2; ++side) {
    palette_.smooth(counts[side].data(), shares_[side].data());
    for (float& share : shares_[side]) share /= totals[side];
  }
  gainOfBin_ = logRatios(shares_);
}

LevelColors::Histogram LevelColors::logRatios(const Histograms& shares) const {
  const auto& [background, object] = shares;
  Histogram ratios{};
  for (int bin = 0, size = palette_.size(); bin < size; ++bin) {
    const float floor = refinementRecipe.floor * (background[bin] + object[bin]) + 1e-4F;
    ratios[bin] = quickLog((object[bin] + floor) / (background[bin] + floor));
  }
  return ratios;
}

LevelColors::Gains LevelColors::gainsIn(const Pixels& tile, const Plane<float>& sides) const {
  const Plane<uint8_t> bins = palette_.binsOf(tile);
  Histograms counts{};
  for (size_t i = 0; i < bins.data.size(); i += 3) {
    const float side = sides.data[i];
    counts[side > 0 ? 1 : 0][bins.data[i]] += tile.data[i] == transparent ? 0 : side * side;
  }
  const int size = palette_.size();
  const float borrowed = refinementRecipe.borrowed;
  Histograms shares{};
  for (int side = 0; side < 2; ++side) {
    palette_.smooth(counts[side].data(), shares[side].data());
    float total = borrowed;
    for (int bin = 0; bin < size; ++bin) total += counts[side][bin];
    for (int bin = 0; bin < size; ++bin)
      shares[side][bin] = (shares[side][bin] + borrowed * shares_[side][bin]) / total;
  }
  const Histogram nearby = logRatios(shares);
  Gains gains{Plane<float>(tile.width, tile.height), Plane<float>(tile.width, tile.height)};
  for (size_t i = 0; i < bins.data.size(); ++i) {
    gains.nearby.data[i] = nearby[bins.data[i]];
    gains.overall.data[i] = gainOfBin_[bins.data[i]];
  }
  return gains;
}

}  // namespace histocut
