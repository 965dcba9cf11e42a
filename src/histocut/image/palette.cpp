#include "histocut/image/palette.hpp"

#include <algorithm>
#include <bit>
#include <span>

#include "histocut/core/math.hpp"
#include "histocut/core/simd.hpp"

namespace histocut {
namespace {

constexpr uint8_t notLookedUp = 255;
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
    if (pixels.data[i] != transparent) colors.push_back(pixels.data[i]);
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

Palette::Palette(const Pixels& pixels, int size, float reach) : binOfCell_(1 << 18, notLookedUp) {
  std::vector<uint32_t> colors = sampleColors(pixels);
  const std::vector<Cluster> clusters = splitColors(colors, std::min(size, maxSize));
  for (int c = 0; c < 3; ++c) {
    for (const Cluster& cluster : clusters) centres_[c].push_back(static_cast<float>(cluster.mean[c]));
    centres_[c].resize(divideUp<size_t>(clusters.size(), 4) * 4, farAway);
  }
  buildKernel(static_cast<int>(clusters.size()), reach);
}

void Palette::buildKernel(int used, float reach) {
  kernel_.resize(size() * size());
  for (int bin = 0; bin < used; ++bin) {
    float* weights = &kernel_[bin * size()];
    for (const std::vector<float>& centres : centres_) {
      for (int other = 0; other < size(); ++other)
        weights[other] += (centres[other] - centres[bin]) * (centres[other] - centres[bin]);
    }
    // Rare colours lie far apart, but that does not make them alike.
    float spacing = 30 * 30;
    for (int other = 0; other < used; ++other)
      spacing = other == bin ? spacing : std::min(spacing, weights[other]);
    const float falloff = 1 / (2 * reach * reach * (spacing + 4));
    float sum = 0;
    for (int other = 0; other < size(); ++other) {
      // The cut-off keeps later products from becoming denormal, which is slow.
      weights[other] = falloff * weights[other] > 20 ? 0 : quickExp(-falloff * weights[other]);
      sum += weights[other];
    }
    for (int other = 0; other < size(); ++other) weights[other] /= sum;
  }
}

uint8_t Palette::nearest(uint32_t pixel) const {
  using simd::F32x4;
  using simd::I32x4;
  // Positive floats order as their bits do, so the bin can ride in the lowest eight.
  I32x4 best = I32x4{} + std::numeric_limits<int32_t>::max();
  I32x4 bins{0, 1, 2, 3};
  for (int first = 0; first < size(); first += 4, bins += 4) {
    F32x4 square{};
    for (int c = 0; c < 3; ++c) {
      const F32x4 difference =
          simd::load<F32x4>(&centres_[c][first]) - (static_cast<float>(channelOf(pixel, c) & ~3) + 1.5F);
      square += difference * difference;
    }
    best = simd::min(best, (std::bit_cast<I32x4>(square) & ~255) | bins);
  }
  return std::min({best[0], best[1], best[2], best[3]}) & 255;
}

Plane<uint8_t> Palette::binsOf(const Pixels& pixels) const {
  Plane<uint8_t> bins(pixels.width, pixels.height);
  uint8_t* binOfCell = binOfCell_.data();
  uint8_t* to = bins.data.data();
  for (const uint32_t pixel : pixels.data) {
    uint8_t* const known = &binOfCell[(pixel >> 2 & 0x3f) | (pixel >> 4 & 0xfc0) | (pixel >> 6 & 0x3f000)];
    uint8_t bin = __atomic_load_n(known, __ATOMIC_RELAXED);
    if (bin == notLookedUp) {
      bin = nearest(pixel);
      __atomic_store_n(known, bin, __ATOMIC_RELAXED);
    }
    *to++ = bin;
  }
  return bins;
}

void Palette::smooth(const float* counts, float* smoothed) const {
  const int count = size();
  std::fill_n(smoothed, count, 0.0F);
  for (int bin = 0; bin < count; ++bin) {
    const float amount = counts[bin];
    if (amount == 0) continue;
    const float* weights = &kernel_[bin * count];
    for (int other = 0; other < count; other += 4) {
      simd::store(smoothed + other, simd::load<simd::F32x4>(smoothed + other) +
                                        amount * simd::load<simd::F32x4>(weights + other));
    }
  }
}

}  // namespace histocut
