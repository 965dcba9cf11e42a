#include "histocut/matte/foreground.hpp"

#include <array>

#include "histocut/core/math.hpp"
#include "histocut/core/simd_lanes.hpp"

namespace histocut::detail::matting {
namespace {

using simd::F32x4;

bool isMixed(uint8_t alpha) {
  return alpha != 0 && alpha != 255;
}

void storeColour(uint8_t* pixel, F32x4 colour) {
  const auto rounded = __builtin_convertvector(simd::clamp(colour, 0, 255) + 0.5F, simd::I32x4);
  for (int c = 0; c < 3; ++c) pixel[c] = rounded[c];
}

/// Whether two rows of eight alphas are all 0 or all 255.
bool isPlain(const uint8_t* upper, const uint8_t* lower) {
  const auto bits = simd::load<uint64_t>(upper);
  return bits == simd::load<uint64_t>(lower) && (bits == 0 || ~bits == 0);
}

/// The mean of the visible pixels. The parent of a mixed pixel is mixed, so it has both colours to give.
Level averaged(const Level& fine, Team& team) {
  Level coarse(divideUp(fine.width(), 2), divideUp(fine.height(), 2));
  team.forEachRow(coarse.width(), coarse.height(), [&](int y) {
    const std::array rows{2 * y, std::min(2 * y + 1, fine.height() - 1)};
    const std::array pixels{fine.pixel(0, rows[0]), fine.pixel(0, rows[1])};
    const std::array alphas{fine.alpha.row(rows[0]), fine.alpha.row(rows[1])};
    uint8_t* parents = coarse.pixel(0, y);
    uint8_t* parentAlphas = coarse.alpha.row(y);
    for (int x = 0, width = coarse.width(), last = fine.width() - 1; x < width; ++x) {
      if (2 * x + 7 <= last && isPlain(alphas[0] + 2 * x, alphas[1] + 2 * x) &&
          mergeUniformChildren(pixels[0] + 8 * x, pixels[1] + 8 * x, parents + 4 * x)) {
        std::fill_n(parentAlphas + x, 4, alphas[0][2 * x]);
        x += 3;
        continue;
      }
      const int right = std::min(2 * x + 1, last);
      Children children{simd::load<uint32_t>(pixels[0] + 8 * x), simd::load<uint32_t>(pixels[0] + 4 * right),
                        simd::load<uint32_t>(pixels[1] + 8 * x), simd::load<uint32_t>(pixels[1] + 4 * right)};
      std::array<int, 4> alpha{alphas[0][2 * x], alphas[0][right], alphas[1][2 * x], alphas[1][right]};
      if (std::min({children[0], children[1], children[2], children[3]}) == 0) {
        // A visible sibling stands in for each transparent pixel.
        const auto visible = std::ranges::max_element(children) - children.begin();
        for (int i = 0; i < 4; ++i) {
          if (children[i] != 0) continue;
          children[i] = children[visible];
          alpha[i] = alpha[visible];
        }
      }
      simd::store(parents + 4 * x, meanOfFour(children[0], children[1], children[2], children[3]));
      const int sum = alpha[0] + alpha[1] + alpha[2] + alpha[3];
      parentAlphas[x] = sum % (4 * 255) == 0 ? sum / 4 : std::clamp((sum + 2) / 4, 1, 254);
    }
  });
  return coarse;
}

struct Layers {
  F32x4 object{};
  F32x4 background{};
};

/// The coarser level's F and B around a pixel, each weighted by how much of it shows.
Layers interpolate(const Level& coarse, const ImageView& coarseBackground, int x, int y) {
  const Rect around = Rect{x / 2, y / 2, x / 2 + 1, y / 2 + 1}.grown(1).intersection(coarse.alpha.bounds());
  const auto tent = [](int coarseAt, int at) { return 6 - std::abs(4 * coarseAt + 1 - 2 * at); };
  Layers sums;
  int objectWeight = 0;
  int backgroundWeight = 0;
  for (int v = around.top; v < around.bottom; ++v) {
    for (int u = around.left; u < around.right; ++u) {
      const int nearness = coarse.roleAt(u, v) == 0 ? 0 : tent(u, x) * tent(v, y);
      const int ofObject = nearness * coarse.alpha(u, v);
      const int ofBackground = nearness * 255 - ofObject;
      sums.object += static_cast<float>(ofObject) * simd::loadBytesAsFloats(coarse.pixel(u, v));
      sums.background +=
          static_cast<float>(ofBackground) * simd::loadBytesAsFloats(coarseBackground.pixel(u, v));
      objectWeight += ofObject;
      backgroundWeight += ofBackground;
    }
  }
  return {sums.object / static_cast<float>(objectWeight),
          sums.background / static_cast<float>(backgroundWeight)};
}

/// Turns the level's colours into F. Those of `background`, if there is one, become B.
void separate(Level& level, Image* background, Team& team, const Progress& progress) {
  if (level.alpha.data.size() == 1) return;
  Level coarse = averaged(level, team);
  Image coarseBackground = coarse.image;
  separate(coarse, &coarseBackground, team, progress.part(0, 0.3));

  // Keeps noise, and errors in alpha, from being taken wholly for colour.
  constexpr float damping = 0.05F;
  const auto unmix = [&](int x, int y) {
    const Layers near = interpolate(coarse, coarseBackground, x, y);
    const float a = static_cast<float>(level.alpha(x, y)) * (1.0F / 255);
    const float b = 1 - a;
    uint8_t* pixel = level.pixel(x, y);
    const F32x4 misfit = simd::loadBytesAsFloats(pixel) - a * near.object - b * near.background;
    const F32x4 step = misfit / (a * a + b * b + damping * b);
    storeColour(pixel, near.object + a * step);
    if (background == nullptr) return;
    storeColour(background->data.data() + (pixel - level.pixel(0, 0)), near.background + b * step);
  };
  const auto unmixRow = [&](int y) {
    const uint8_t* alphas = level.alpha.row(y);
    for (int start = 0, width = level.width(); start < width; start += 16) {
      if (start + 16 <= width && !simd::anyLane(simd::load<simd::U8x16>(alphas + start) + 1 > 1)) continue;
      for (int x = start; x < std::min(start + 16, width); ++x) {
        if (isMixed(alphas[x])) unmix(x, y);
      }
    }
  };
  team.forEachRow(level.width(), level.height(), unmixRow, {progress.part(0.3, 1), 16});
}

}  // namespace

void removeBackgroundColour(Level& level, Team& team, const Progress& progress) {
  separate(level, nullptr, team, progress);
}

}  // namespace histocut::detail::matting
