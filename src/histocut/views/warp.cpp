#include "histocut/views/warp.hpp"

#include <algorithm>
#include <cmath>

#include "histocut/core/simd_lanes.hpp"
#include "histocut/image/pixels.hpp"

namespace histocut::detail {
namespace {

using namespace simd;

/// The weights of four taps, at `t` of the way from the second to the third.
F32x4 cubicWeights(float t) {
  return ((F32x4{-0.5F, 1.5F, -1.5F, 0.5F} * t + F32x4{1, -2.5F, 2, -0.5F}) * t + F32x4{-0.5F, 0, 0.5F, 0}) *
             t +
         F32x4{0, 1, 0, 0};
}

uint32_t sampleCubic(const Pixels& pixels, int left, int top, float across, float down) {
  const F32x4 columnWeights = cubicWeights(across);
  const F32x4 rowWeights = cubicWeights(down);
  F32x4 sum{};
  for (int j = 0; j < 4; ++j) {
    const uint32_t* const row = pixels.row(std::clamp(top + j - 1, 0, pixels.height - 1));
    F32x4 line{};
    for (int i = 0; i < 4; ++i) {
      const uint32_t* const pixel = row + std::clamp(left + i - 1, 0, pixels.width - 1);
      line += columnWeights[i] * loadBytesAsFloats(reinterpret_cast<const uint8_t*>(pixel));
    }
    sum += rowWeights[j] * line;
  }
  // Transparent taps are black and have no alpha, so dividing by the alpha leaves them out.
  const I32x4 bytes =
      __builtin_convertvector(clamp(sum * (255 / std::max(sum[3], 1.0F)), 0, 255) + 0.5F, I32x4);
  return bytes[0] | bytes[1] << 8 | bytes[2] << 16 | opaqueBits;
}

}  // namespace

Image warped(const ImageView& image, const Homography& map, int width, int height, Team& team,
             Progress progress) {
  const Pixels pixels = readPixels(image, image.bounds());
  const Homography back = map.inverse();
  Image result{std::vector<uint8_t>(size_t{4} * width * height), width, height, 4};
  const auto warpRow = [&](int y) {
    for (int x = 0; x < width; ++x) {
      const Vector3 source = back.map(x, y);
      // One pixel on, so that truncation rounds down.
      const double u = source.x / source.z + 1;
      const double v = source.y / source.z + 1;
      if (!(source.z > 0 && u >= 0.5 && v >= 0.5 && u < image.width + 0.5 && v < image.height + 0.5))
        continue;
      if (pixels(static_cast<int>(u - 0.5), static_cast<int>(v - 0.5)) == transparent) continue;
      const auto column = static_cast<int>(u);
      const auto row = static_cast<int>(v);
      store(&result.data[4 * (static_cast<size_t>(y) * width + x)],
            sampleCubic(pixels, column - 1, row - 1, static_cast<float>(u - column),
                        static_cast<float>(v - row)));
    }
  };
  team.forEachRow(width, height, warpRow, {progress, 4});
  return result;
}

std::vector<Match> mapped(std::span<const Match> matches, const Homography& first, const Homography& second) {
  std::vector<Match> moved;
  moved.reserve(matches.size());
  for (const Match& match : matches) {
    const auto [x1, y1] = first.apply(match.x1, match.y1);
    const auto [x2, y2] = second.apply(match.x2, match.y2);
    moved.push_back({x1, y1, x2, y2});
  }
  return moved;
}

}  // namespace histocut::detail
