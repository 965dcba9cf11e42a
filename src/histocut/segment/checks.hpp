#pragma once

#include <string_view>

#include "histocut/segment/segment.hpp"

/// The checks that `segment` and the label editor share.
namespace histocut::detail {

/// Checks the image, the weights and the background, and gives the weights in the form of a cut-out's.
CutoutOptions readSegmentWeights(const ImageView& image, const SegmentOptions& options);

/// The pixels that a box holds. `name` is what an error message calls it.
Rect readLabelledBox(std::string_view name, const LabelledBox& box, std::optional<int> background,
                     const Rect& image);

}  // namespace histocut::detail
