#pragma once

#include "histocut/cutout/evidence.hpp"

namespace histocut {

/// Part of a plane that covers the image.
struct Patch {
  Plane<uint8_t> values;
  Rect area;
};

/// The new state of the part of `mask` that a stroke corrects.
///
/// `stroke` is not 0 at the pixels just given `label`; `evidence` already holds them. Only pixels that are
/// connected to the stroke change, and only to its label. The work is done in a window around the stroke,
/// which grows until the change fits inside it.
Patch correct(const Pyramid& pyramid, const Evidence& evidence, const Mask& mask, const Patch& stroke,
              uint8_t label, const CutoutOptions& options, Team& team, const Progress& progress);

}  // namespace histocut
