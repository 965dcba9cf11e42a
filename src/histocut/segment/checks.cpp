// The wasm compiles this file for size.
#include "histocut/segment/checks.hpp"

#include "histocut/core/error.hpp"
#include "histocut/problem/checked_input.hpp"

namespace histocut::detail {

CutoutOptions readSegmentWeights(const ImageView& image, const SegmentOptions& options) {
  requireImage("image", image, maxSegmentPixels);
  CutoutOptions weights{.smoothness = options.smoothness,
                        .histogramWeight = options.histogramWeight,
                        .dataWeight = options.dataWeight,
                        .bins = options.bins,
                        .connectivity = options.connectivity,
                        .contrast = options.contrast,
                        .maxIterations = options.maxIterations,
                        .threads = options.threads};
  requireWeights(weights);
  if (options.background) requireInRange("background", *options.background, 0, 255);
  return weights;
}

Rect readLabelledBox(std::string_view name, const LabelledBox& box, std::optional<int> background,
                     const Rect& image) {
  if (box.label < 1 || box.label > 255)
    failInvalid({name, ".label is ", box.label, "; it must be from 1 to 255"});
  if (box.label == background)
    failInvalid({name, ".label is ", box.label, ", which is the background; a box holds an object"});
  return pixelsOfBox(box.box, image);
}

}  // namespace histocut::detail
