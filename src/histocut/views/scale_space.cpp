#include "histocut/views/scale_space.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "histocut/image/pixels.hpp"

namespace histocut::detail::features {
namespace {

using namespace simd;

constexpr int leastSide = 24;

void addBrightness(int count, const uint32_t* __restrict pixels, int32_t* __restrict sums) {
  for (int x = 0; x < count; ++x)
    sums[x] += channelOf(pixels[x], 0) + 2 * channelOf(pixels[x], 1) + channelOf(pixels[x], 2);
}

/// The mean of (R + 2G + B) / 4 over squares of `factor` pixels a side.
Plane<float> brightnessOf(const ImageView& image, int factor) {
  Plane<float> grey(image.width / factor, image.height / factor);
  const float weight = 0.25F / static_cast<float>(factor * factor);
  const int width = grey.width;
  std::vector<uint32_t> pixels(image.width);
  std::vector<int32_t> sums(image.width);
  for (int y = 0; y < grey.height; ++y) {
    std::ranges::fill(sums, 0);
    for (int i = 0; i < factor; ++i) {
      readRow(image, 0, y * factor + i, image.width, pixels.data());
      addBrightness(image.width, pixels.data(), sums.data());
    }
    float* const row = grey.row(y);
    for (int i = 0; i < factor; ++i) {
      for (int x = 0; x < width; ++x) row[x] += weight * static_cast<float>(sums[x * factor + i]);
    }
  }
  return grey;
}

/// Convolves with (1 2 1) / 4 along both axes, which adds a variance of half a square pixel.
void blur(Plane<float>& grey) {
  const int width = grey.width;
  std::vector<float> previous(grey.row(0), grey.row(1));
  std::vector<float> columns(width + 2);
  float* const __restrict above = previous.data();
  float* const __restrict sums = columns.data();
  for (int y = 0; y < grey.height; ++y) {
    float* const row = grey.row(y);
    const float* const below = grey.row(std::min(y + 1, grey.height - 1));
    for (int x = 0; x < width; ++x) {
      sums[x + 1] = above[x] + 2 * row[x] + below[x];
      above[x] = row[x];
    }
    sums[0] = sums[1];
    sums[width + 1] = sums[width];
    for (int x = 0; x < width; ++x) row[x] = (sums[x] + 2 * sums[x + 1] + sums[x + 2]) * (1.0F / 16);
  }
}

Level nextLevel(const Level& level) {
  constexpr float step = std::numbers::sqrt2_v<float>;
  const Plane<float>& grey = level.grey;
  const auto shrunk = [](int length) { return static_cast<int>(static_cast<float>(length - 1) / step); };
  const auto source = [](int i) { return (static_cast<float>(i) + 0.5F) * step - 0.5F; };
  Level next{{shrunk(grey.width), shrunk(grey.height)}, level.scale * step};
  const int width = next.grey.width;
  std::vector<int> firsts(width);
  std::vector<float> shares(width);
  for (int x = 0; x < width; ++x) {
    firsts[x] = static_cast<int>(source(x));
    shares[x] = source(x) - static_cast<float>(firsts[x]);
  }
  std::vector<float> between(grey.width);
  for (int y = 0; y < next.grey.height; ++y) {
    const auto top = static_cast<int>(source(y));
    const float share = source(y) - static_cast<float>(top);
    std::transform(grey.row(top), grey.row(top + 1), grey.row(top + 1), between.begin(),
                   [share](float upper, float lower) { return upper + share * (lower - upper); });
    float* const row = next.grey.row(y);
    for (int x = 0; x < width; ++x) {
      const float* const pair = &between[firsts[x]];
      row[x] = pair[0] + shares[x] * (pair[1] - pair[0]);
    }
  }
  blur(next.grey);
  return next;
}

/// For four places, the value there and the one after it.
inline std::array<F32x4, 2> gatherPairs(const float* values, I32x4 places) {
  using Pairs [[gnu::vector_size(16)]] = uint64_t;
  const auto pairAt = [&](int lane) { return load<uint64_t>(values + places[lane]); };
  const auto low = std::bit_cast<F32x4>(Pairs{pairAt(0), pairAt(1)});
  const auto high = std::bit_cast<F32x4>(Pairs{pairAt(2), pairAt(3)});
  return {__builtin_shufflevector(low, high, 0, 2, 4, 6), __builtin_shufflevector(low, high, 1, 3, 5, 7)};
}

}  // namespace

ScaleSpace scaleSpaceOf(const ImageView& image, double maxPixels, int maxLevels) {
  const auto factor =
      static_cast<int>(std::ceil(std::sqrt(static_cast<double>(image.bounds().area()) / maxPixels)));
  if (std::min(image.width, image.height) / factor < leastSide) return {};
  ScaleSpace levels;
  levels.push_back({brightnessOf(image, factor), static_cast<float>(factor)});
  blur(levels[0].grey);
  blur(levels[0].grey);
  while (std::ssize(levels) < maxLevels &&
         std::min(levels.back().grey.width, levels.back().grey.height) >= 2 * leastSide)
    levels.push_back(nextLevel(levels.back()));
  return levels;
}

void samplePatch(const Plane<float>& grey, const Frame& frame, int side, F32x4* __restrict patch) {
  const float* const values = grey.data.data();
  const int width = grey.width;
  // Just inside the last pixel, so that each sample has a pixel to its right and below it.
  const float lastX = static_cast<float>(width - 1) * 0.99999F;
  const float lastY = static_cast<float>(grey.height - 1) * 0.99999F;
  const Frame map = frame;
  for (int row = 0; row < side; ++row) {
    const float v = patchColumns(side, row)[0];
    for (int column = 0; column < side; column += 4) {
      const F32x4 u = patchColumns(side, column);
      const F32x4 x = clamp(map.xByU * u + (map.xByV * v + map.x), 0, lastX);
      const F32x4 y = clamp(map.yByU * u + (map.yByV * v + map.y), 0, lastY);
      const I32x4 left = __builtin_convertvector(x, I32x4);
      const I32x4 top = __builtin_convertvector(y, I32x4);
      const I32x4 places = top * width + left;
      const auto [a, b] = gatherPairs(values, places);
      const auto [c, d] = gatherPairs(values + width, places);
      const F32x4 across = x - toFloats(left);
      const F32x4 upper = a + across * (b - a);
      *patch++ = upper + (y - toFloats(top)) * (c + across * (d - c) - upper);
    }
  }
}

PatchGradients::PatchGradients(const Plane<float>& grey, const Frame& frame) {
  Patch<16> patch;
  samplePatch(grey, frame, 16, patch.data());
  for (int i = 0; i < 36; ++i) {
    const float* const at = reinterpret_cast<const float*>(patch.data()) + 16 * (i / 3 + 2) + 4 * (i % 3) + 2;
    value[i] = load<F32x4>(at);
    byU[i] = 0.5F * (load<F32x4>(at + 1) - load<F32x4>(at - 1));
    byV[i] = 0.5F * (load<F32x4>(at + 16) - load<F32x4>(at - 16));
  }
}

}  // namespace histocut::detail::features
