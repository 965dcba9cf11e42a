#include "histocut/image/pyramid.hpp"

#include <algorithm>
#include <atomic>

#include "histocut/core/math.hpp"
#include "histocut/image/halving.hpp"

namespace histocut::detail {
namespace {

/// Undoes the darkening of a mean that took in transparent pixels.
uint32_t unblend(uint32_t mean) {
  const int alpha = channelOf(mean, 3);
  if (alpha == 0) return transparent;
  uint32_t pixel = opaqueBits;
  for (int c = 0; c < 3; ++c) pixel |= std::min(255, channelOf(mean, c) * 255 / alpha) << (8 * c);
  return pixel;
}

/// Returns whether any pixel was transparent.
bool halveRows(const uint32_t* upper, const uint32_t* lower, int width, uint32_t* to) {
  int x = 0;
  for (; x + 8 <= width; x += 8) simd::store(to + x / 2, halveEight(upper + x, lower + x));
  for (; x < width; x += 2) {
    const int next = std::min(x + 1, width - 1);
    to[x / 2] = meanOfFour(upper[x], upper[next], lower[x], lower[next]);
  }
  const int halfWidth = divideUp(width, 2);
  uint32_t common = opaqueBits;
  for (x = 0; x < halfWidth; ++x) common &= to[x];
  if (common == opaqueBits) return false;
  std::transform(to, to + halfWidth, to, unblend);
  return true;
}

}  // namespace

Pyramid::Pyramid(const ImageView& image, Team& team) : image_(image) {
  std::atomic<bool> sawTransparency;
  for (int level = 0; bounds(level).area() > 1; ++level) {
    const Rect whole = bounds(level);
    const Rect half = bounds(level + 1);
    auto pixels = std::make_unique_for_overwrite<uint32_t[]>(half.area());
    team.forEachRow(half.width(), half.height(), [&](int y) {
      const Pixels rows = read({level, {0, 2 * y, whole.right, std::min(2 * y + 2, whole.bottom)}});
      if (halveRows(rows.row(0), rows.row(rows.height - 1), rows.width, &pixels[y * half.width()]))
        sawTransparency = true;
    });
    reductions_.push_back(std::move(pixels));
  }
  hasTransparency_ = sawTransparency;
}

Pixels Pyramid::read(const Window& window) const {
  if (window.level == 0) return readPixels(image_, window.area);
  const Rect whole = bounds(window.level);
  const std::span<const uint32_t> pixels(reductions_[window.level - 1].get(), whole.area());
  return {PlaneView<uint32_t>{pixels, whole.width(), whole.height()}, window.area};
}

uint32_t Pyramid::at(int level, int x, int y) const {
  if (level == 0) return readPixel(image_, x, y);
  return reductions_[level - 1][static_cast<size_t>(y) * bounds(level).width() + x];
}

Plane<uint8_t> sampleCentres(const PlaneView<uint8_t>& plane, const Window& window) {
  const int level = window.level;
  const int half = (1 << level) / 2;
  const int width = window.width();
  const int left = window.area.left;
  const int last = plane.width - 1;
  Plane<uint8_t> samples(width, window.height());
  for (int y = 0; y < samples.height; ++y) {
    const uint8_t* from = plane.row(std::min(((window.area.top + y) << level) + half, plane.height - 1));
    uint8_t* to = samples.row(y);
    if (level == 0) {
      std::copy_n(from + left, width, to);
    } else {
      for (int x = 0; x < width; ++x) to[x] = from[std::min(((left + x) << level) + half, last)];
    }
  }
  return samples;
}

Plane<uint8_t> doubled(const Plane<uint8_t>& plane, int width, int height, int top) {
  Plane<uint8_t> result(width, height);
  for (int y = 0; y < height; ++y) {
    const uint8_t* from = plane.row((top + y) / 2);
    uint8_t* to = result.row(y);
    for (int x = 0; x < width / 2; ++x) simd::store(to + 2 * x, static_cast<uint16_t>(from[x] * 0x0101));
    to[width - 1] = from[(width - 1) / 2];
  }
  return result;
}

}  // namespace histocut::detail
