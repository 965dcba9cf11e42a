#include "histocut/image/palette.hpp"

#include <algorithm>
#include <bit>
#include <span>

#include "histocut/core/math.hpp"
#include "histocut/core/simd.hpp"

namespace histocut::detail {
namespace {

constexpr float farAway = 1e4F;

struct Cluster {
  explicit Cluster(std::span<uint32_t> colors) : members(colors) {
    for (int c = 0; c < 3; ++c) {
      int32_t sum = 0;
      int32_t squares = 0;
      for (const uint32_t color : colors) {
        sum += channelOf(color, c);
        squares += channelOf(color, c) * channelOf(color, c);
      }
      mean[c] = static_cast<double>(sum) / static_cast<double>(colors.size());
      const double scatter = squares - mean[c] * sum;
      if (scatter > widestScatter) {
        widestScatter = scatter;
        widestChannel = c;
      }
    }
  }

  std::span<uint32_t> members;
  std::array<double, 3> mean{};
  double widestScatter = 0;
  int widestChannel = 0;
};

/// At most about 8,000 opaque colours, few enough for Cluster's 32-bit sums.
std::vector<uint32_t> sampleColors(const Pixels& pixels) {
  std::vector<uint32_t> colors;
  const size_t step = (pixels.data.size() / 8192 + 1) | 1;
  for (size_t i = 0; i < pixels.data.size(); i += step) {
    if (pixels.data[i] != transparent) colors.push_back(toOpponent(pixels.data[i]));
  }
  if (colors.empty()) colors.push_back(transparent);
  return colors;
}

/// Halves the most scattered cluster at its mean, again and again (Wan, Prusinkiewicz and Wong 1990).
std::vector<Cluster> splitColors(std::span<uint32_t> colors, int count) {
  std::vector<Cluster> clusters{Cluster(colors)};
  while (static_cast<int>(clusters.size()) < count) {
    Cluster& widest = *std::ranges::max_element(clusters, {}, &Cluster::widestScatter);
    if (widest.widestScatter < 0.25) break;
    const std::span<uint32_t> members = widest.members;
    const auto threshold = static_cast<int32_t>(widest.mean[widest.widestChannel]);
    size_t low = 0;
    for (uint32_t& color : members) {
      std::swap(color, members[low]);
      low += channelOf(members[low], widest.widestChannel) <= threshold ? 1 : 0;
    }
    widest = Cluster(members.first(low));
    clusters.emplace_back(members.subspan(low));
  }
  return clusters;
}

}  // namespace

Palette::Palette(const Pixels& pixels, int size) : binOfColor_(1 << 18, notLookedUp) {
  std::vector<uint32_t> colors = sampleColors(pixels);
  const std::vector<Cluster> clusters = splitColors(colors, std::min(size, maxSize));
  for (int c = 0; c < 3; ++c) {
    for (const Cluster& cluster : clusters) centres_[c].push_back(static_cast<float>(cluster.mean[c]));
    centres_[c].resize(divideUp<size_t>(clusters.size(), 4) * 4, farAway);
  }
}

Palette::Bin Palette::nearest(uint32_t pixel) const {
  using simd::F32x4;
  using simd::I32x4;
  pixel = toOpponent((pixel & 0xfcfcfc) | 0x020202 | opaqueBits);
  // Positive floats order as their bits do, so the bin can ride in the lowest ten.
  I32x4 best = I32x4{} + std::numeric_limits<int32_t>::max();
  I32x4 bins{0, 1, 2, 3};
  for (int first = 0; first < size(); first += 4, bins += 4) {
    F32x4 square{};
    for (int c = 0; c < 3; ++c) {
      const F32x4 difference =
          simd::load<F32x4>(&centres_[c][first]) - static_cast<float>(channelOf(pixel, c));
      square += difference * difference;
    }
    best = simd::min(best, (std::bit_cast<I32x4>(square) & -maxSize) | bins);
  }
  return std::min({best[0], best[1], best[2], best[3]}) % maxSize;
}

Plane<Palette::Bin> Palette::binsOf(const Pixels& pixels) const {
  Plane<Bin> bins(pixels.width, pixels.height);
  forEachBin(pixels, [to = bins.data.data()](size_t i, uint32_t, Bin bin) { to[i] = bin; });
  return bins;
}

}  // namespace histocut::detail
