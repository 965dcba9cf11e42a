#pragma once

#include "histocut/problem/options.hpp"

namespace histocut {

/// Separates one object from its background. With no box, marks or prior, it is the photo's main subject.
CutoutResult cutout(const ImageView& image, const CutoutOptions& options);

/// Scores any mask with the energy that `cutout` minimises for the same options. The box, marks and prior
/// may be left out; they set terms and default weights, and are not enforced on the mask.
Energy evaluateEnergy(const ImageView& image, const MaskView& mask, const CutoutOptions& options);

}  // namespace histocut
