#include "histocut/stereo/plane_costs.hpp"

#include <algorithm>

#include "histocut/core/math.hpp"
#include "histocut/core/simd_lanes.hpp"

namespace histocut::matching {
namespace {

using namespace simd;

constexpr int leastSupport = 12;
constexpr float hiddenFactor = 1;
constexpr float trustSlope = 1;
constexpr float trustFrom = 150;
constexpr int censusCap = 12;
constexpr int gradientCap = 8;
constexpr int colourCap = 12;
constexpr float censusWeight = 16;
constexpr float gradientWeight = 24;
constexpr float colourWeight = 16;

constexpr float hiddenCost = 85;
constexpr float hidingCost = 30;
constexpr float depthMargin = 1.5F;
constexpr float disagreementWeight = 5;
constexpr float disagreementCap = 2;

/// The view sampled `phase` quarters of a pixel to the right, with Catmull and Rom's cubic.
View resampled(const View& view, int phase) {
  static constexpr std::array<std::array<int, 4>, 4> kernels{{{0, 128, 0, 0}, {-9, 111, 29, -3}, {-8, 72, 72, -8}, {-3, 29, 111, -9}}};
  const auto [before, here, next, beyond] = kernels[phase];
  View moved = view;
  const int width = view.width();
  for (Bytes& channel : moved.colour) {
    const Bytes wide = padded(channel, 2);
    for (int y = 0; y < channel.height; ++y) {
      const uint8_t* const in = &wide(2, y + 2);
      uint8_t* const __restrict out = channel.row(y);
      for (int x = 0; x < width; ++x) {
        out[x] = std::clamp((before * in[x - 1] + here * in[x] + next * in[x + 1] + beyond * in[x + 2] + 64) >> 7, 0, 255);
      }
    }
  }
  return moved;
}

/// From the features of sixteen pixels in turn to a vector for each feature: four perfect shuffles.
FeatureLanes transposed(FeatureLanes lanes) {
  for (int round = 0; round < 4; ++round) {
    const FeatureLanes from = lanes;
    for (int i = 0; i < 4; ++i) {
      lanes[2 * i] = __builtin_shufflevector(from[i], from[i + 4], 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23);
      lanes[2 * i + 1] = __builtin_shufflevector(from[i], from[i + 4], 8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15, 31);
    }
  }
  return lanes;
}

}  // namespace

PlaneCosts::PlaneCosts(const Pair& pair, const DisparityMaps& maps, DisparityRange range)
    : left_(featuresOf(pair.left)), support_(supportOf(pair.left, leastSupport)), right_(phases * pair.right.width(), pair.right.height()), maps_(maps), range_(range) {
  // Room to load a whole vector at the last pixel.
  for (Bytes& feature : left_) feature.data.resize(feature.data.size() + 16);
  for (int phase = 0; phase < phases; ++phase) {
    const Features features = featuresOf(resampled(pair.right, phase));
    for (size_t i = 0; i < features[0].data.size(); ++i) {
      Packed packed;
      for (int feature = 0; feature < featureCount; ++feature) packed[feature] = features[feature].data[i];
      right_.data[phases * i + phase] = packed;
    }
  }
  calibrate();
}

inline PlaneCosts::Disparities PlaneCosts::measuredAt(int x, int y) const {
  if (x + 16 <= maps_.left.width) return load<Disparities>(&maps_.left(x, y));
  std::array<float, 16> measured;
  measured.fill(unknown);
  std::copy_n(&maps_.left(x, y), maps_.left.width - x, measured.begin());
  return std::bit_cast<Disparities>(measured);
}

inline PlaneCosts::Matches PlaneCosts::match(int x, int y, const Disparities& disparities) const {
  Matches matches;
  std::array<I32x4, 4> places;
  for (int i = 0; i < 4; ++i) {
    const F32x4 columns = F32x4{0, 1, 2, 3} + static_cast<float>(x + 4 * i) - disparities[i];
    const F32x4 inView = clamp(columns, 0, static_cast<float>(maps_.left.width - 1));
    matches.isHidden[i] = inView != columns;
    places[i] = __builtin_convertvector(inView * float{phases} + 0.5F, I32x4);
  }
  const Packed* const right = right_.row(y);
  const float* const rightMap = maps_.right.row(y);
  std::array<Packed, 16> gathered;
  Disparities seenThere;
  for (int i = 0; i < 16; ++i) {
    const unsigned place = places[i / 4][i % 4];
    gathered[i] = right[place];
    seenThere[i / 4][i % 4] = rightMap[(place + phases / 2) / phases];
  }
  const FeatureLanes theirs = transposed(std::bit_cast<FeatureLanes>(gathered));
  FeatureLanes ours;
  for (int feature = 0; feature < featureCount; ++feature) ours[feature] = load<U8x16>(&left_[feature](x, y));
  const SupportLanes support{load<U8x16>(&support_[0](x, y)), load<U8x16>(&support_[1](x, y)), load<U8x16>(&support_[2](x, y))};
  const CostParts parts = compare(ours, support, theirs, {censusCap, gradientCap, colourCap});
  const U8x16 blank = ours[Blank] | theirs[Blank];
  for (int i = 0; i < 4; ++i) {
    const auto lanes = [i](const U8x16& bytes) { return loadBytesAsFloats(reinterpret_cast<const uint8_t*>(&bytes) + 4 * i); };
    const F32x4 cost = censusWeight * lanes(parts.census) + gradientWeight * lanes(parts.gradient) + colourWeight * lanes(parts.colour);
    // Unknown disparities fail both comparisons.
    const F32x4 nearerBy = seenThere[i] - disparities[i];
    matches.cost[i] = nearerBy < -depthMargin ? cost + hidingCost : cost;
    matches.isHidden[i] |= (nearerBy > depthMargin) | (lanes(blank) > 0);
  }
  return matches;
}

/// Measures what the semi-global matches cost. A hidden pixel must cost more than those nearby, or hiding
/// would pay in noisy parts; and the noisier single pixels are, the more the semi-global result counts.
void PlaneCosts::calibrate() {
  struct Mean {
    double sum = 0;
    double count = 0;
  };
  Plane<Mean> blocks(divideUp(maps_.left.width, blockSide) + 2, divideUp(maps_.left.height, blockSide));
  Mean whole;
  for (int y = 0; y < maps_.left.height; y += 2) {
    for (int x = 0; x < maps_.left.width; x += 16) {
      const Disparities measured = measuredAt(x, y);
      Disparities usable;
      for (int i = 0; i < 4; ++i) usable[i] = measured[i] >= static_cast<float>(range_.min) ? measured[i] : F32x4{};
      const Matches matches = match(x, y, usable);
      for (int i = 0; i < 16; ++i) {
        if (!isKnown(measured[i / 4][i % 4])) continue;
        for (Mean* mean : {&blocks((x + i) / blockSide, y / blockSide), &whole}) {
          mean->sum += matches.cost[i / 4][i % 4];
          ++mean->count;
        }
      }
    }
  }
  const double typical = whole.sum / std::max(whole.count, 1.0);
  trust_ = static_cast<float>(disagreementWeight + trustSlope * std::max(typical - trustFrom, 0.0));
  hiddenCosts_ = Plane<float>(blocks.width, blocks.height);
  for (int y = 0; y < blocks.height; ++y) {
    for (int x = 0; x < blocks.width; ++x) {
      constexpr double priorCount = 8;
      Mean nearby{priorCount * typical, priorCount};
      const Rect around = Rect{x, y, x + 1, y + 1}.grown(1).intersection(blocks.bounds());
      for (int v = around.top; v < around.bottom; ++v) {
        for (int u = around.left; u < around.right; ++u) nearby = {nearby.sum + blocks(u, v).sum, nearby.count + blocks(u, v).count};
      }
      hiddenCosts_(x, y) = static_cast<float>(hiddenCost + hiddenFactor * nearby.sum / nearby.count);
    }
  }
}

std::span<Cost> PlaneCosts::of(const DisparityPlane& plane, const Rect& area) {
  const auto size = static_cast<size_t>(area.area());
  // Each row is written in whole groups of sixteen, and the next overwrites what is too much.
  if (costs_.size() < size + 16) costs_.resize(size + 16);
  for (int y = area.top; y < area.bottom; ++y) {
    const float rowDisparity = plane.at(0, static_cast<float>(y));
    const float* const hiddenCosts = hiddenCosts_.row(y / blockSide);
    Cost* out = &costs_[(y - area.top) * area.width()];
    for (int x = area.left; x < area.right; x += 16) {
      Disparities disparities;
      for (int i = 0; i < 4; ++i) {
        const F32x4 columns = F32x4{0, 1, 2, 3} + static_cast<float>(x + 4 * i);
        disparities[i] = clamp(plane.a * columns + rowDisparity, static_cast<float>(range_.min), static_cast<float>(range_.max));
      }
      const Matches matches = match(x, y, disparities);
      const Disparities measured = measuredAt(x, y);
      for (int i = 0; i < 4; ++i, out += 4) {
        const unsigned column = x + 4 * i;
        const F32x4 hidden = I32x4{0, 1, 2, 3} < static_cast<int>(blockSide - column % blockSide) ? F32x4{} + hiddenCosts[column / blockSide] : F32x4{} + hiddenCosts[(column + 3) / blockSide];
        const F32x4 error = measured[i] - disparities[i];
        // With the cap first, `min` returns it for an unknown disparity.
        const F32x4 disagreement = min(F32x4{} + disagreementCap, max(error, -error));
        store(out, __builtin_convertvector((matches.isHidden[i] ? hidden : matches.cost[i]) + trust_ * disagreement, I32x4));
      }
    }
  }
  return {costs_.data(), size};
}

}  // namespace histocut::matching
