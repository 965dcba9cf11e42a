#include "histocut/matte/foreground.hpp"

#include <array>

#include "histocut/core/math.hpp"
#include "histocut/core/simd_lanes.hpp"

namespace histocut::matting {
namespace {

using simd::F32x4;

bool isMixed(uint8_t alpha) {
  return alpha != 0 && alpha != 255;
}

void storeColour(uint8_t* pixel, F32x4 colour) {
  const auto rounded = __builtin_convertvector(simd::clamp(colour, 0, 255) + 0.5F, simd::I32x4);
  for (int c = 0; c < 3; ++c) pixel[c] = rounded[c];
}

/// A plain mean of the visible pixels. The parent of a mixed pixel is mixed, so it has both colours to give.
Level averaged(const Level& fine) {
  Level coarse(divideUp(fine.width(), 2), divideUp(fine.height(), 2));
  for (int y = 0; y < coarse.height(); ++y) {
    const std::array rows{2 * y, std::min(2 * y + 1, fine.height() - 1)};
    const std::array pixels{fine.pixel(0, rows[0]), fine.pixel(0, rows[1])};
    const std::array alphas{fine.alpha.row(rows[0]), fine.alpha.row(rows[1])};
    uint8_t* parents = coarse.pixel(0, y);
    uint8_t* parentAlphas = coarse.alpha.row(y);
    for (int x = 0, width = coarse.width(), last = fine.width() - 1; x < width; ++x) {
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
  }
  return coarse;
}

/// Turns the level's colours into F. Those of `background`, if there is one, become B.
void separate(Level& level, Image* background) {
  if (level.alpha.data.size() == 1) return;
  Level coarse = averaged(level);
  Image coarseBackground = coarse.image;
  separate(coarse, &coarseBackground);

  const float stiffness = 0.01F;
  for (int y = 0; y < level.height(); ++y) {
    const uint8_t* alphas = level.alpha.row(y);
    const Rect rows{0, std::max(y / 2 - 1, 0), coarse.width(), std::min(y / 2 + 2, coarse.height())};
    for (int x = 0, width = level.width(); x < width; ++x) {
      if (!isMixed(alphas[x])) continue;
      F32x4 front{};
      F32x4 back{};
      float frontWeight = 0, backWeight = 0;
      for (int v = rows.top; v < rows.bottom; ++v) {
        for (int u = std::max(x / 2 - 1, 0); u < std::min(x / 2 + 2, rows.right); ++u) {
          if (coarse.roleAt(u, v) == 0) continue;
          const float near =
              static_cast<float>((6 - std::abs(4 * u + 1 - 2 * x)) * (6 - std::abs(4 * v + 1 - 2 * y)));
          const float a = coarse.alpha(u, v), b = 255 - a;
          const float wf = near * a * a, wb = near * b * b;
          front += wf * simd::loadBytesAsFloats(coarse.pixel(u, v));
          back += wb * simd::loadBytesAsFloats(coarseBackground.view().pixel(u, v));
          frontWeight += wf;
          backWeight += wb;
        }
      }
      front /= frontWeight;
      back /= backWeight;
      const float a = alphas[x] * (1.0F / 255);
      const float b = 1 - a;
      uint8_t* pixel = level.pixel(x, y);
      const F32x4 misfit =
          (simd::loadBytesAsFloats(pixel) - a * front - b * back) / (a * a + b * b + stiffness);
      storeColour(pixel, front + a * misfit);
      if (background != nullptr)
        storeColour(background->data.data() + (pixel - level.pixel(0, 0)), back + b * misfit);
    }
  }
}

}  // namespace

void removeBackgroundColour(Level& level) {
  separate(level, nullptr);
}

}  // namespace histocut::matting
