#include "histocut/region/color_model.hpp"

#include <numeric>

#include "histocut/core/math.hpp"
#include "histocut/image/blur.hpp"

namespace histocut::detail::region {
namespace {

constexpr int samplesAcross = 80;
/// Each side's histogram holds this share of the other's, which bounds the ratios.
constexpr float leak = 0.015F;

/// Single pixels on a lattice. A reduced level would lack the noise and texture that the finest has.
Pixels sample(const Pyramid& pyramid, const Rect& area) {
  const auto centre = [](int index, int size) {
    return static_cast<int>(int64_t{2 * index + 1} * size / (2 * samplesAcross));
  };
  Pixels samples(samplesAcross, samplesAcross);
  for (int y = 0; y < samplesAcross; ++y) {
    const int row = area.top + centre(y, area.height());
    for (int x = 0; x < samplesAcross; ++x)
      samples(x, y) = pyramid.at(0, area.left + centre(x, area.width()), row);
  }
  return samples;
}

float sumOf(const Histogram& counts) {
  return std::accumulate(counts.begin(), counts.end(), 0.0F);
}

Histogram plus(Histogram a, const Histogram& b) {
  for (size_t bin = 0; bin < a.size(); ++bin) a[bin] += b[bin];
  return a;
}

Histogram logShares(Histogram counts) {
  const float perTotal = 1 / sumOf(counts);
  for (float& count : counts) count = quickLog(count * perTotal);
  return counts;
}

/// N ln N − Σ n ln n, over counts n whose sum is N.
double entropyOf(const Histogram& counts) {
  const Histogram logs = logShares(counts);
  return -std::inner_product(counts.begin(), counts.end(), logs.begin(), 0.0);
}

Histogram logRatios(const Histogram& background, const Histogram& object) {
  Histogram ratios = logShares(object);
  std::ranges::transform(ratios, logShares(background), ratios.begin(), std::minus());
  return ratios;
}

}  // namespace

ColorModel::ColorModel(const Pyramid& pyramid, const ScaledMap& logOdds, const Weights& weights)
    : ColorModel(sample(pyramid, logOdds.area), logOdds, weights) {}

ColorModel::ColorModel(const Pixels& samples, const ScaledMap& logOdds, const Weights& weights)
    : palette_(samples, weights.paletteSize) {
  const Plane<float> probabilities =
      toProbabilities(logOdds.over(logOdds.area, samples.width, samples.height, 0));
  const Plane<Palette::Bin> bins = binsOf(samples);
  const Histogram nearlyEmpty(palette_.size(), 0.05F);
  Histograms counts{nearlyEmpty, nearlyEmpty};
  for (size_t i = 0; i < samples.data.size(); ++i) {
    if (samples.data[i] == transparent) continue;
    // Squaring keeps doubtful pixels out of both sides.
    const float object = probabilities.data[i];
    counts[0][bins.data[i]] += (1 - object) * (1 - object);
    counts[1][bins.data[i]] += object * object;
  }
  const std::array<float, 2> totals{sumOf(counts[0]), sumOf(counts[1])};
  for (int side = 0; side < 2; ++side) {
    for (int bin = 0; bin < palette_.size(); ++bin) {
      const float share =
          (1 - leak) * counts[side][bin] / totals[side] + leak * counts[1 - side][bin] / totals[1 - side];
      borrowed_[side].push_back(weights.borrowed * share);
    }
  }
  borrowedEntropy_ = entropyOf(borrowed_[1]);
  ratios_ = logRatios(borrowed_[0], borrowed_[1]);
  Plane<float> sampled(samples.width, samples.height);
  for (size_t i = 0; i < sampled.data.size(); ++i)
    sampled.data[i] = samples.data[i] == transparent ? 0 : ratios_[bins.data[i]];
  meanRatios_ = {logOdds.area, boxBlur(sampled, 1)};
  meanRatios_.values = meanRatios_.over(logOdds.area, logOdds.values.width, logOdds.values.height, 0);
}

Histograms ColorModel::count(const Pixels& pixels, const Mask& mask) const {
  // Neighbours mostly share a bin, so they take turns at two tallies, and neither waits for the other.
  // The mask is 0 or 255, so `& 2` picks the side. The top bit of a pixel is 1 only if it is opaque.
  const int size = palette_.size();
  std::vector<int32_t> tallies(4 * size);
  int32_t* const tally = tallies.data();
  palette_.forEachBin(pixels, [tally, sides = mask.data.data()](size_t i, uint32_t pixel, Palette::Bin bin) {
    tally[4 * bin + (sides[i] & 2) + (i & 1)] += static_cast<int32_t>(pixel >> 31);
  });
  Histograms counts{Histogram(size), Histogram(size)};
  for (int i = 0; i < 2 * size; ++i)
    counts[i % 2][i / 2] = static_cast<float>(tally[2 * i] + tally[2 * i + 1]);
  return counts;
}

double ColorModel::entropy(const Histograms& counts) const {
  const Histogram background = plus(counts[0], borrowed_[0]);
  return entropyOf(background) - entropyOf(plus(background, counts[1])) +
         entropyOf(plus(counts[1], borrowed_[1])) - borrowedEntropy_;
}

Histogram ColorModel::slopes(const Histograms& counts) const {
  return logRatios(plus(counts[0], borrowed_[0]), plus(counts[1], borrowed_[1]));
}

}  // namespace histocut::detail::region
