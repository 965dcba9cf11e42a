#include "histocut/stereo/plane_costs.hpp"

#include <algorithm>
#include <utility>

#include "histocut/core/math.hpp"
#include "histocut/core/simd_lanes.hpp"

namespace histocut::detail::matching {
namespace {

using namespace simd;

/// A neighbour within this many levels of a pixel always counts in its census.
constexpr int leastSupport = 12;

constexpr int censusCap = 12;
constexpr int gradientCap = 8;
constexpr int colourCap = 13;
constexpr float censusWeight = 20;
constexpr float gradientWeight = 20;
constexpr float colourWeight = 14;

/// What a hidden pixel costs beyond the matches around it, and what it costs to hide a surface that is seen.
constexpr float hiddenCost = 100;
constexpr float hidingCost = 48;

/// In pixels: how far the right view's map must differ for either to apply.
constexpr float leastDepthMargin = 0.8F;

/// For each pixel of distance from the anchor, up to the cap.
constexpr float leastTrust = 5;
constexpr float disagreementCap = 2;

// What each pixel of roughness adds to the trust, to the hidden cost, and to that margin.
constexpr float trustInRoughness = 400;
constexpr float hiddenInRoughness = 700;
constexpr float marginInRoughness = 5;

/// The view sampled a fraction of a pixel to the right.
View resampled(const View& view, float fraction) {
  View moved = view;
  for (Bytes& channel : moved.colour) {
    const Bytes wide = padded(channel, 2);
    for (int y = 0; y < channel.height; ++y) {
      const uint8_t* const in = &wide(2, y + 2);
      interpolate({in - 1, in, in + 1, in + 2}, fraction, 0, channel.width, channel.row(y));
    }
  }
  return moved;
}

/// From the features of sixteen pixels in turn to a vector for each feature: four perfect shuffles.
FeatureLanes transposed(FeatureLanes lanes) {
  for (int round = 0; round < 4; ++round) {
    const FeatureLanes from = lanes;
    for (int i = 0; i < 4; ++i) {
      lanes[2 * i] = __builtin_shufflevector(from[i], from[i + 4], 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21,
                                             6, 22, 7, 23);
      lanes[2 * i + 1] = __builtin_shufflevector(from[i], from[i + 4], 8, 24, 9, 25, 10, 26, 11, 27, 12, 28,
                                                 13, 29, 14, 30, 15, 31);
    }
  }
  return lanes;
}

}  // namespace

PlaneCosts::PlaneCosts(const Pair& pair, const DisparityMaps& maps, DisparityMap anchor, DisparityRange range,
                       float roughness, Team& team)
    : right_(phases * pair.right.width(), pair.right.height()),
      maps_(maps),
      anchor_(std::move(anchor)),
      range_(range),
      trust_(leastTrust + trustInRoughness * roughness),
      depthMargin_(leastDepthMargin + marginInRoughness * roughness) {
  anchor_.data.resize(anchor_.data.size() + 16);
  team.forEach(phases + 1, [&](int task, int) {
    if (task == 0) {
      left_ = featuresOf(pair.left);
      support_ = supportOf(pair.left, leastSupport);
      // Room to load a whole vector at the last pixel.
      for (Bytes& feature : left_) feature.data.resize(feature.data.size() + 16);
      return;
    }
    const int phase = task - 1;
    const Features features = featuresOf(resampled(pair.right, static_cast<float>(phase) / phases));
    for (size_t i = 0; i < features[0].data.size(); ++i) {
      Packed packed;
      for (int feature = 0; feature < featureCount; ++feature) packed[feature] = features[feature].data[i];
      right_.data[phases * i + phase] = packed;
    }
  });
  calibrate(hiddenCost + hiddenInRoughness * roughness);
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
  const SupportLanes support{load<U8x16>(&support_[0](x, y)), load<U8x16>(&support_[1](x, y)),
                             load<U8x16>(&support_[2](x, y))};
  const CostParts parts = compare(ours, support, U8x16{}, theirs, {censusCap, gradientCap, colourCap});
  for (int i = 0; i < 4; ++i) {
    const auto lanes = [i](const U8x16& bytes) {
      return loadBytesAsFloats(reinterpret_cast<const uint8_t*>(&bytes) + 4 * i);
    };
    const F32x4 cost = censusWeight * lanes(parts.census) + gradientWeight * lanes(parts.gradient) +
                       colourWeight * lanes(parts.colour);
    // Unknown disparities fail both comparisons.
    const F32x4 nearerBy = seenThere[i] - disparities[i];
    matches.cost[i] = nearerBy < -depthMargin_ ? cost + hidingCost : cost;
    matches.isHidden[i] |= (nearerBy > depthMargin_) | (lanes(parts.isBlank) > 0);
  }
  return matches;
}

/// Measures what the semi-global matches cost. A hidden pixel must cost more than those nearby, or hiding
/// would pay in noisy parts.
void PlaneCosts::calibrate(float margin) {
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
      for (int i = 0; i < 4; ++i)
        usable[i] = measured[i] >= static_cast<float>(range_.min) ? measured[i] : F32x4{};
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
  hiddenCosts_ = Plane<float>(blocks.width, blocks.height);
  for (int y = 0; y < blocks.height; ++y) {
    for (int x = 0; x < blocks.width; ++x) {
      constexpr double priorCount = 8;
      Mean nearby{priorCount * typical, priorCount};
      const Rect around = Rect{x, y, x + 1, y + 1}.grown(1).intersection(blocks.bounds());
      for (int v = around.top; v < around.bottom; ++v) {
        for (int u = around.left; u < around.right; ++u)
          nearby = {nearby.sum + blocks(u, v).sum, nearby.count + blocks(u, v).count};
      }
      hiddenCosts_(x, y) = static_cast<float>(margin + nearby.sum / nearby.count);
    }
  }
}

inline std::array<I32x4, 4> PlaneCosts::costsAt(int x, int y, const Disparities& disparities) const {
  const Matches matches = match(x, y, disparities);
  const auto anchors = load<Disparities>(&anchor_(x, y));
  const float* const hiddenCosts = hiddenCosts_.row(y / blockSide);
  std::array<I32x4, 4> costs;
  for (int i = 0; i < 4; ++i) {
    const unsigned column = x + 4 * i;
    const F32x4 hidden = I32x4{0, 1, 2, 3} < static_cast<int>(blockSide - column % blockSide)
                             ? F32x4{} + hiddenCosts[column / blockSide]
                             : F32x4{} + hiddenCosts[(column + 3) / blockSide];
    const F32x4 error = anchors[i] - disparities[i];
    const F32x4 disagreement = min(F32x4{} + disagreementCap, max(error, -error));
    costs[i] = __builtin_convertvector(
        (matches.isHidden[i] ? hidden : matches.cost[i]) + trust_ * disagreement, I32x4);
  }
  return costs;
}

std::span<Cost> PlaneCosts::of(const DisparityPlane& plane, const Rect& area, const uint8_t* isOpen,
                               int stride, std::vector<Cost>& room) const {
  const auto size = static_cast<size_t>(area.area());
  // Each row is written in whole groups of sixteen, and the next overwrites what is too much.
  if (room.size() < size + 16) room.resize(size + 16);
  for (int y = area.top; y < area.bottom; ++y) {
    const float rowDisparity = plane.at(0, static_cast<float>(y));
    Cost* out = &room[(y - area.top) * area.width()];
    for (int x = area.left; x < area.right; x += 16) {
      const uint8_t* const marks = isOpen + (y - area.top) * stride + (x - area.left);
      if (!anyLane(load<U8x16>(marks))) {
        out = std::fill_n(out, 16, forbidden);
        continue;
      }
      Disparities disparities;
      for (int i = 0; i < 4; ++i) {
        const F32x4 columns = F32x4{0, 1, 2, 3} + static_cast<float>(x + 4 * i);
        disparities[i] = clamp(plane.a * columns + rowDisparity, static_cast<float>(range_.min),
                               static_cast<float>(range_.max));
      }
      const auto costs = costsAt(x, y, disparities);
      for (int i = 0; i < 4; ++i, out += 4)
        store(out, loadBytesAsFloats(marks + 4 * i) > 0 ? costs[i] : I32x4{} + forbidden);
    }
  }
  return {room.data(), size};
}

void PlaneCosts::ofAnchor(int y, Cost* costs) const {
  for (int x = 0; x < anchor_.width; x += 16) {
    const auto values = std::bit_cast<std::array<Cost, 16>>(costsAt(x, y, load<Disparities>(&anchor_(x, y))));
    std::copy_n(values.begin(), std::min(16, anchor_.width - x), costs + x);
  }
}

}  // namespace histocut::detail::matching
