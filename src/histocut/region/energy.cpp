#include "histocut/region/energy.hpp"

#include <cmath>
#include <numeric>

#include "histocut/core/grid_steps.hpp"
#include "histocut/core/simd_lanes.hpp"
#include "histocut/image/blur.hpp"
#include "histocut/image/changes.hpp"
#include "histocut/image/contrast.hpp"
#include "histocut/network/network.hpp"
#include "histocut/problem/prior.hpp"
#include "histocut/region/prior_cue.hpp"

namespace histocut::detail::region {
namespace {

/// The mean squared difference between neighbours in an area, in opponent colours, from a lattice of pairs.
float sampledContrast(const Pyramid& pyramid, const Rect& area, int level) {
  constexpr int64_t across = 32;
  const Rect levelArea = atLevel(area, level);
  Pixels pairs(2, across * across);
  for (int i = 0; i < pairs.height; ++i) {
    const int x = levelArea.left + static_cast<int>(i % across * levelArea.width() / across);
    const int y = levelArea.top + static_cast<int>(i / across * levelArea.height() / across);
    const auto [dx, dy] = gridSteps[i % 2];
    pairs(0, i) = pyramid.at(level, x, y);
    pairs(1, i) =
        pyramid.at(level, std::min(x + dx, levelArea.right - 1), std::min(y + dy, levelArea.bottom - 1));
  }
  pairs = toOpponent(std::move(pairs));
  float sum = 0;
  for (int i = 0; i < pairs.height; ++i) {
    if ((pairs(0, i) & pairs(1, i)) != transparent)
      sum += static_cast<float>(squaredDistance(pairs(0, i), pairs(1, i)));
  }
  return sum / static_cast<float>(pairs.height);
}

float sumWithin(const Plane<float>& values, const Mask& mask) {
  simd::F32x4 sums{};
  size_t i = 0;
  for (; i + 4 <= mask.data.size(); i += 4)
    sums += simd::load<simd::F32x4>(&values.data[i]) * simd::loadBytesAsFloats(&mask.data[i]);
  for (; i < mask.data.size(); ++i) sums[0] += values.data[i] * static_cast<float>(mask.data[i]);
  return simd::laneSum(sums) / 255;
}

/// Clamps the log-odds to between −sureBackground and sureObject. Near the outline the upper limit falls
/// towards sureBackground, since unequal limits there would push the interpolated outline outwards.
ScaledMap clip(ScaledMap logOdds, const Weights& weights) {
  std::ranges::transform(
      logOdds.values.data, boxBlur(logOdds.values, 1).data, logOdds.values.data.begin(),
      [low = weights.sureBackground, high = weights.sureObject](float value, float around) {
        return std::min({std::max(value, -low), std::max(around, low), high});
      });
  return logOdds;
}

}  // namespace

int coarsestLevel(const Rect& view) {
  return levelWithin(view, 2 * network::viewSide * network::viewSide);
}

Rect cellsOver(const Rect& part) {
  return {part.left / cellSize, part.top / cellSize, divideUp(part.right, cellSize),
          divideUp(part.bottom, cellSize)};
}

Rect cellAt(int column, int row, const Rect& plane) {
  return plane.intersection(
      {column * cellSize, row * cellSize, (column + 1) * cellSize, (row + 1) * cellSize});
}

RegionEnergy::RegionEnergy(const Pyramid& pyramid, const Cue& cue, const Weights& weights)
    : pyramid_(pyramid),
      cue_(cue),
      weights_(weights),
      colors_(pyramid, cue.logOdds, weights),
      clipped_(clip(cue.logOdds, weights)),
      smoothGains_(clipped_) {
  std::ranges::transform(
      clipped_.values.data, colors_.meanRatios().values.data, smoothGains_.values.data.begin(),
      [&](float logOdds, float mean) { return weights.data * logOdds - weights.detail * mean; });
  for (int level = 0; level <= coarsestLevel(cue.logOdds.area); ++level) {
    const float spread = weights.edgeSpread * (1 + sampledContrast(pyramid, cue.logOdds.area, level));
    falloffs_.push_back(weights.contrast ? 1 / spread : 0);
  }
}

Plane<float> RegionEnergy::withPrior(Plane<float> values, const Window& window, float weight) const {
  if (!cue_.exactPrior) return values;
  const Plane<float> prior = samplePrior(*cue_.exactPrior, pyramid_.bounds(), window);
  const Plane<float> share = cue_.priorShare.over(window, 0);
  // It grows as the boundary's weight does, so that it holds parts two pixels wide at any scale.
  weight *= weights_.exactPrior * static_cast<float>(magnification(window.level));
  for (size_t i = 0; i < values.data.size(); ++i)
    values.data[i] += weight * share.data[i] * priorOdds(prior.data[i]);
  return values;
}

Plane<float> RegionEnergy::logOdds(const Window& window) const {
  return withPrior(clipped_.over(window, -weights_.sureBackground), window, 1);
}

Plane<float> RegionEnergy::linearGains(const Window& window, const Plane<Palette::Bin>& bins) const {
  Plane<float> gains = smoothGains_.over(window, -weights_.data * weights_.sureBackground);
  const float* ratios = colors_.ratios().data();
  std::ranges::transform(
      gains.data, bins.data, gains.data.begin(),
      [=, weight = weights_.detail](float gain, Palette::Bin bin) { return gain + weight * ratios[bin]; });
  return withPrior(std::move(gains), window, weights_.data);
}

float RegionEnergy::affinity(int level, float square) const {
  return weights_.edgeFloor + (1 - weights_.edgeFloor) * quickExp(-falloffs_[level] * square);
}

double RegionEnergy::magnification(int level) const {
  return std::sqrt(std::sqrt(static_cast<double>(cue_.logOdds.area.area())) / (network::viewSide << level));
}

/// The more pixels one of the network's covers, the wider is its band of doubt, and the more noise is in it.
double RegionEnergy::boundaryWeight(int level) const {
  return weights_.boundary * magnification(level);
}

GridCut RegionEnergy::graph(int level, const Pixels& pixels) const {
  const Pixels opponent = toOpponent(pixels);
  const auto affinities = [&](int y, int direction, float* row) {
    squaredDifferences(opponent, y, direction, row);
    for (float& value : std::span(row, pixels.width)) {
      const float pull = affinity(level, std::max(value, 0.0F));
      value = value == noNeighbour ? 0 : pull;
    }
  };
  return {pixels.width, pixels.height, {boundaryWeight(level), weights_.connectivity}, affinities};
}

/// Of the pairs whose first pixel is in the cell.
double RegionEnergy::boundaryCost(const Rect& cell, const MaskView& mask, const Rect& area) const {
  double cost = 0;
  for (int direction = 0; direction < weights_.connectivity / 2; ++direction) {
    const auto [dx, dy] = gridSteps[direction];
    const Rect firsts = cell.intersection(mask.bounds().shifted(-dx, -dy));
    for (int y = firsts.top; y < firsts.bottom; ++y) {
      forEachChange(&mask(firsts.left, y), &mask(firsts.left + dx, y + dy), firsts.width(), [&](int i) {
        const int x = area.left + firsts.left + i;
        const uint32_t a = toOpponent(pyramid_.at(0, x, area.top + y));
        const uint32_t b = toOpponent(pyramid_.at(0, x + dx, area.top + y + dy));
        if ((a & b) != transparent)
          cost += affinity(0, static_cast<float>(squaredDistance(a, b))) / stepLength(direction);
      });
    }
  }
  return boundaryWeight(0) * cost;
}

Energy RegionEnergy::ofCell(const Rect& cell, const MaskView& mask, const Rect& area) const {
  Energy energy = noEnergy;
  const auto [hasBackground, hasObject] = sidesIn(mask, cell.grown(1).intersection(mask.bounds()));
  if (!hasObject) return energy;
  if (hasBackground) energy.smoothness = boundaryCost(cell, mask, area);
  const Window window{0, cell.shifted(area.left, area.top)};
  Mask object(mask, cell);
  for (uint8_t& side : object.data) side = side == 0 ? 0 : 255;
  const Histograms counts = colors_.count(pyramid_.read(window), object);
  const ScaledMap& means = colors_.meanRatios();
  // Most cells of a large object are wholly inside it, and need no value for each pixel.
  const bool isPlain = !hasBackground && !cue_.exactPrior && means.area.contains(window.area);
  const float cue =
      isPlain ? resampledSum(clipped_.values, means.area, window.area) : sumWithin(logOdds(window), object);
  const float mean = isPlain ? resampledSum(means.values, means.area, window.area)
                             : sumWithin(means.over(window, 0), object);
  const double own = std::inner_product(counts[1].begin(), counts[1].end(), colors_.ratios().begin(), 0.0);
  energy.data = -weights_.data * cue;
  energy.histogram = weights_.local * colors_.entropy(counts) - weights_.detail * (own - mean);
  return energy;
}

Energy operator+(const Energy& a, const Energy& b) {
  return {.data = a.data.value_or(0) + b.data.value_or(0),
          .smoothness = a.smoothness.value_or(0) + b.smoothness.value_or(0),
          .histogram = a.histogram.value_or(0) + b.histogram.value_or(0)};
}

EnergyByCell::EnergyByCell(const RegionEnergy& energy, const Rect& area)
    : energy_(energy),
      area_(area),
      terms_(divideUp(area.width(), cellSize), divideUp(area.height(), cellSize)) {}

Energy EnergyByCell::update(const MaskView& mask, const Mask* stale, Team& team) {
  team.forEach(terms_.height, [&](int row, int) {
    for (int column = 0; column < terms_.width; ++column) {
      if (stale != nullptr && (*stale)(column, row) == 0) continue;
      const Energy cell = energy_.ofCell(cellAt(column, row, mask.bounds()), mask, area_);
      terms_(column, row) = {static_cast<float>(cell.data.value_or(0)),
                             static_cast<float>(cell.smoothness.value_or(0)),
                             static_cast<float>(cell.histogram.value_or(0))};
    }
  });
  Energy total = noEnergy;
  for (const auto& [data, smoothness, histogram] : terms_.data)
    total = total + Energy{.data = data, .smoothness = smoothness, .histogram = histogram};
  return total;
}

}  // namespace histocut::detail::region
