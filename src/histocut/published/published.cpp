// The wasm compiles this file for size.
#include "histocut/published/published.hpp"

#include "histocut/image/contrast.hpp"
#include "histocut/image/runs.hpp"

#include "histocut/image/marks.hpp"

namespace histocut::detail {

ConstrainedEnergy::ConstrainedEnergy(const ImageView& image, const CheckedInput& input, CutoutMethod method,
                                     const CutoutOptions& options)
    : energy_(readPixels(image, image.bounds()), method, options, input.box, input.prior) {
  const Rect box = input.box.value_or(image.bounds());
  window_ = box.hull(boundsOf(whereMarked(input.marks, objectMark))).grown(1).intersection(image.bounds());
  marks_ = input.marks.crop(window_);
  for (int y = window_.top; y < window_.bottom; ++y) {
    uint8_t* marks = marks_.row(y - window_.top);
    const uint32_t* pixels = energy_.pixels().row(y) + window_.left;
    for (int x = 0; x < marks_.width; ++x) {
      const bool excluded = !box.contains(x + window_.left, y) || pixels[x] == transparent;
      if (excluded && marks[x] == unmarked) marks[x] = backgroundMark;
    }
  }
  dataGains_ = energy_.dataGains(window_);
}

GridCut ConstrainedEnergy::buildGraph(double hubWeight) const {
  const Pixels pixels = energy_.pixels().crop(window_);
  GridCut graph(pixels.width, pixels.height, {energy_.smoothness(), energy_.connectivity(), hubWeight},
                [&](int y, int direction, float* affinities) {
                  squaredDifferences(pixels, y, direction, affinities);
                  energy_.toAffinities(affinities, pixels.width);
                });
  if (hubWeight > 0) {
    Mask outside(energy_.pixels().width, energy_.pixels().height, 255);
    outside.fill(window_, 0);
    graph.linkBins(energy_.bins().ofPixel.crop(window_), energy_.bins().countWithin(outside));
  }
  return graph;
}

Mask ConstrainedEnergy::wholeMask(const Mask& mask) const {
  Mask whole(energy_.pixels().width, energy_.pixels().height);
  whole.paste(mask, window_.left, window_.top);
  return whole;
}

CutoutResult publishedCut(const ImageView& image, const CheckedInput& input, const CutoutOptions& options,
                          Team& team, const Progress& progress) {
  if (options.method == CutoutMethod::OneCut) return oneCut(image, input, options, team, progress);
  if (options.method == CutoutMethod::GrabCut) return grabCut(image, input, options, team, progress);
  return fastTrustRegion(image, input, options, team, progress);
}

Energy publishedEnergy(const ImageView& image, const MaskView& mask, const CheckedInput& input,
                       const CutoutOptions& options) {
  return JointEnergy(readPixels(image, image.bounds()), options.method, options, input.box, input.prior)
      .evaluate(mask);
}

}  // namespace histocut::detail
