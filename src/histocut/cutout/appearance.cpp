#include "histocut/cutout/appearance.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "histocut/core/math.hpp"

namespace histocut {
namespace {

constexpr float tiny = 1e-6F;

/// A floor in proportion to both bounds the ratio alike for common and rare colours.
float logRatio(float object, float background, float floorShare) {
  const float floor = floorShare * (object + background) + tiny;
  return quickLog((object + floor) / (background + floor));
}

float sumOf(const float* values, int count) {
  std::array<float, 4> sums{};
  for (int i = 0; i < count; i += 4) {
    for (int lane = 0; lane < 4; ++lane) sums[lane] += values[i + lane];
  }
  return sums[0] + sums[1] + sums[2] + sums[3];
}

}  // namespace

Membership::Membership(const Scene& scene, const Plane<uint8_t>& marks, const Plane<float>& belief)
    : background(belief), object(belief) {
  const float markWeight = scene.recipe.color.markWeight;
  for (size_t i = 0; i < belief.data.size(); ++i) {
    // Squaring keeps doubtful pixels out of both sides.
    const float likely = belief.data[i];
    const float free = marks.data[i] == unmarked ? 1 : 0;
    object.data[i] = free * likely * likely + (marks.data[i] == objectMark ? markWeight : 0);
    background.data[i] =
        free * (1 - likely) * (1 - likely) + (marks.data[i] == backgroundMark ? markWeight : 0);
  }
  for (size_t i = 0; i < belief.data.size(); ++i) {
    const float visible = scene.pixels.data[i] == transparent ? 0 : 1;
    object.data[i] *= visible;
    background.data[i] *= visible;
  }
}

Plane<float> beliefIn(const Mask& mask) {
  Plane<float> belief(mask.width, mask.height);
  std::ranges::transform(mask.data, belief.data.begin(),
                         [](uint8_t side) { return side == 0 ? 0.0F : 1.0F; });
  return belief;
}

Plane<float> beliefFrom(Plane<float> gains, float sharpness, float bias) {
  for (float& value : gains.data) value = logistic(sharpness * value + bias);
  return gains;
}

Appearance::Appearance(const Scene& scene, const Membership& membership)
    : scene_(scene),
      bins_(scene.palette.size()),
      cellSize_(std::max(
          {2, roundTo(std::sqrt(static_cast<float>(scene.bins.data.size())) / scene.recipe.color.cells),
           std::max(scene.width(), scene.height()) / 64})),
      columns_(divideUp(scene.width(), cellSize_)),
      rows_(divideUp(scene.height(), cellSize_)) {
  const ColorRecipe recipe = scene.recipe.color;
  std::array<std::vector<float>, 2> overallShares;
  std::array<Counts, 2> near{count(membership.background), count(membership.object)};
  for (int side = 0; side < 2; ++side) {
    std::vector<float>& shares = overallShares[side];
    shares.resize(bins_);
    for (size_t cell = 0; cell < near[side].size(); cell += bins_) {
      for (int bin = 0; bin < bins_; ++bin) shares[bin] += near[side][cell + bin];
    }
    const float total = sumOf(shares.data(), bins_) + tiny;
    for (float& share : shares) share /= total;
    near[side] = spread(std::move(near[side]));
  }

  std::vector<float> overall(bins_);
  const auto& [background, object] = overallShares;
  for (int bin = 0; bin < bins_; ++bin) {
    overall[bin] = recipe.overall * logRatio(object[bin], background[bin], recipe.floor);
  }

  gainOfBin_.resize(near[0].size());
  // Where a side has few pixels nearby, its overall histogram stands in for them.
  const float borrowed = recipe.borrowed * static_cast<float>(cellSize_ * cellSize_);
  const float weight = scene.adjustments.color;
  for (size_t cell = 0; cell < gainOfBin_.size(); cell += bins_) {
    const float* nearBackground = &near[0][cell];
    const float* nearObject = &near[1][cell];
    const float backgroundScale = 1 / (sumOf(nearBackground, bins_) + borrowed);
    const float objectScale = 1 / (sumOf(nearObject, bins_) + borrowed);
    const float crowding = recipe.crowding * quickLog(backgroundScale / objectScale);

    for (int bin = 0; bin < bins_; ++bin) {
      const float asBackground = (nearBackground[bin] + borrowed * background[bin]) * backgroundScale;
      const float asObject = (nearObject[bin] + borrowed * object[bin]) * objectScale;

      gainOfBin_[cell + bin] =
          weight * (overall[bin] + crowding + recipe.nearby * logRatio(asObject, asBackground, recipe.floor));
    }
  }
}

Appearance::Counts Appearance::count(const Plane<float>& weights) const {
  Counts counts(columns_ * rows_ * bins_);
  for (int y = 0; y < weights.height; ++y) {
    const uint8_t* bin = scene_.bins.row(y);
    const float* weight = weights.row(y);
    float* cell = &counts[y / cellSize_ * columns_ * bins_];
    for (int left = 0; left < weights.width; left += cellSize_, cell += bins_) {
      for (int x = left, end = std::min(left + cellSize_, weights.width); x < end; ++x)
        cell[bin[x]] += weight[x];
    }
  }
  Counts smoothed(counts.size());
  for (size_t cell = 0; cell < counts.size(); cell += bins_)
    scene_.palette.smooth(&counts[cell], &smoothed[cell]);
  return smoothed;
}

/// Lets counts decay exponentially over the cells, along the rows and then along the columns.
Appearance::Counts Appearance::spread(Counts counts) const {
  constexpr float decay = 0.4F;
  const auto carry = [&](int to, int from) {
    float* target = &counts[to * bins_];
    const float* source = &counts[from * bins_];
    for (int bin = 0; bin < bins_; ++bin)
      target[bin] = (1 - decay) * target[bin] + decay * source[bin] + 1e-20F;
  };
  const auto along = [&](int first, int step, int length) {
    for (int i = 1; i < length; ++i) carry(first + i * step, first + (i - 1) * step);
    for (int i = length - 2; i >= 0; --i) carry(first + i * step, first + (i + 1) * step);
  };
  for (int row = 0; row < rows_; ++row) along(row * columns_, 1, columns_);
  for (int column = 0; column < columns_; ++column) along(column, columns_, rows_);
  return counts;
}

Plane<float> Appearance::addGains(Plane<float> gains) const {
  struct Tap {
    int first;
    int second;
    float share;
  };
  const auto tapAt = [&](int pixel, int cells, int stride) {
    const float at = std::clamp((static_cast<float>(pixel) + 0.5F) / static_cast<float>(cellSize_) - 0.5F,
                                0.0F, static_cast<float>(cells - 1));
    const int first = static_cast<int>(at);
    return Tap{first * stride, std::min(first + 1, cells - 1) * stride, at - static_cast<float>(first)};
  };
  std::vector<Tap> columns(scene_.width());
  for (int x = 0; x < scene_.width(); ++x) columns[x] = tapAt(x, columns_, bins_);

  std::vector<float> blended(columns_ * bins_);
  for (int y = 0; y < gains.height; ++y) {
    const Tap row = tapAt(y, rows_, columns_ * bins_);
    const float* upper = &gainOfBin_[row.first];
    const float* lower = &gainOfBin_[row.second];
    for (size_t i = 0; i < blended.size(); ++i) blended[i] = upper[i] + (lower[i] - upper[i]) * row.share;
    const uint8_t* bin = scene_.bins.row(y);

    float* gain = gains.row(y);
    for (int x = 0; x < gains.width; ++x) {
      const float left = blended[columns[x].first + bin[x]];
      gain[x] += left + (blended[columns[x].second + bin[x]] - left) * columns[x].share;
    }
  }
  return gains;
}

}  // namespace histocut
