#pragma once

#include "histocut/region/minimise.hpp"

namespace histocut {

/// Part of a plane that covers the image.
struct Patch {
  Plane<uint8_t> values;
  Rect area;
};

/// The new state of the part of `mask` that a stroke corrects; nothing if the stroke agrees with the mask.
///
/// `stroke` is not 0 at the pixels just given `label`; the hints already hold them. Only pixels that are
/// connected to the stroke change, and only to its label. The energy is that of the part that was solved.
std::optional<region::Region> correct(const region::Hints& hints, const Mask& mask, const Patch& stroke,
                                      uint8_t label, const region::Weights& weights, Team& team,
                                      const Progress& progress);

}  // namespace histocut
