#pragma once

#include <optional>

#include "histocut/cutout/cutout.hpp"
#include "histocut/image/pyramid.hpp"

namespace histocut {

/// What the user has said about the object, checked and in pixels.
struct Evidence {
  std::optional<Rect> box;
  /// Empty if there are none and the method is `auto`, which spares a large photo a pass.
  Plane<uint8_t> marks;
  std::optional<Prior> prior;
};

void requireWeights(const CutoutOptions& options);

/// Checks the image and every option.
Evidence readEvidence(const ImageView& image, const CutoutOptions& options);

/// The pixels of the image that a box holds.
Rect readBox(const Box& box, const Rect& image);

/// Rejects a mask that does not fit the image.
void requireMask(const MaskView& mask, const ImageView& image);

/// Rejects evidence from which the method cannot start.
void requireEnough(const Evidence& evidence, CutoutMethod method);

}  // namespace histocut
