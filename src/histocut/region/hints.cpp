#include "histocut/region/hints.hpp"

#include <algorithm>

#include "histocut/core/simd_lanes.hpp"
#include "histocut/network/network.hpp"

#include "histocut/image/marks.hpp"

namespace histocut::detail::region {
namespace {

using network::viewSide;
using simd::F32x4;

Plane<F32x4> viewPixels(const Pyramid& pyramid, const Rect& area) {
  constexpr int64_t mostPixels = 300'000;
  int level = levelWithin(area, mostPixels);
  while (std::min(area.width(), area.height()) >> (level + 1) >= viewSide) ++level;
  const Window window = windowOn(area, level);
  const Pixels pixels = pyramid.read(window);
  Plane<F32x4> colors(pixels.width, pixels.height);
  std::ranges::transform(pixels.data, colors.data.begin(), [](uint32_t pixel) {
    const uint32_t seen = pixel == transparent ? 0x01808080 : pixel & ~opaqueBits;
    return simd::loadBytesAsFloats(reinterpret_cast<const uint8_t*>(&seen));
  });
  return resample(colors, window.imageArea(), area, viewSide, viewSide);
}

template <typename Value>
void flip(Plane<Value>& plane) {
  for (int y = 0; y < plane.height; ++y) std::reverse(plane.row(y), plane.row(y) + plane.width);
}

Plane<float> mirroredAnswer(network::Question question, Team& team) {
  flip(question.pixels);
  flip(question.marks);
  flip(question.guess);
  if (auto& box = question.box)
    box = Rect{viewSide - box->right, box->top, viewSide - box->left, box->bottom};
  Plane<float> logOdds = network::infer(question, team);
  flip(logOdds);
  return logOdds;
}

}  // namespace

Plane<uint8_t> Hints::constraints(const Window& window) const {
  Plane<uint8_t> fixed = marks.seenBy(label, window);
  markTransparent(fixed, pyramid, window);
  return fixed;
}

ScaledMap look(const Hints& hints, const Rect& area, Plane<float> guess, Mirror mirror, Team& team) {
  network::Question question{.pixels = viewPixels(hints.pyramid, area),
                             .marks = hints.marks.seenBy(hints.label, area, viewSide, viewSide),
                             .guess = std::move(guess)};
  if (hints.box) question.box = rescaledRect(*hints.box, area, question.marks.bounds());
  if (mirror == Mirror::Yes) return {area, mirroredAnswer(std::move(question), team)};
  Plane<float> logOdds = network::infer(question, team);
  if (mirror == Mirror::Both) {
    std::ranges::transform(logOdds.data, mirroredAnswer(std::move(question), team).data, logOdds.data.begin(),
                           [](float a, float b) { return (a + b) / 2; });
  }
  return {area, std::move(logOdds)};
}

}  // namespace histocut::detail::region
