#include "histocut/cutout/score.hpp"

#include "histocut/cutout/scene.hpp"

namespace histocut {
namespace {

Window reducedWhole(const Pyramid& pyramid) {
  const int level = levelWithin(pyramid.bounds(), 65536);
  return {level, pyramid.bounds(level)};
}

CutoutOptions withSmoothness(CutoutOptions options) {
  options.smoothness = options.smoothness.value_or(Adjustments::usualSmoothness);
  return options;
}

}  // namespace

Score::Score(const Pyramid& pyramid, const CutoutOptions& options)
    : whole_(reducedWhole(pyramid)),
      energy_(pyramid.read(whole_), CutoutMethod::GrabCut, withSmoothness(options), {}, {}) {}

Energy Score::of(const MaskView& mask) const {
  return energy_.evaluate(sampleCentres(mask, whole_));
}

Energy Score::of(const Mask& mask, const Window& window) const {
  const int half = (1 << whole_.level) / 2;
  const auto inWindow = [&](int at) { return ((at << whole_.level) + half) >> window.level; };
  const Rect covered = atLevel(magnified(window.area, window.level), whole_.level).intersection(whole_.area);
  Mask samples(whole_.width(), whole_.height());
  for (int y = covered.top; y < covered.bottom; ++y) {
    const uint8_t* from = mask.row(std::clamp(inWindow(y) - window.area.top, 0, mask.height - 1));
    uint8_t* to = samples.row(y);
    for (int x = covered.left; x < covered.right; ++x)
      to[x] = from[std::clamp(inWindow(x) - window.area.left, 0, mask.width - 1)];
  }
  return energy_.evaluate(samples);
}

}  // namespace histocut
