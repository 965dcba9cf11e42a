#pragma once

#include "histocut/region/hints.hpp"

namespace histocut::detail {

/// The marked label that is the background: the one whose marks are nearest to most of the image's border.
/// Labels that are marked on the photo's main subject are passed over, unless all are.
uint8_t backgroundLabel(const Pyramid& pyramid, const LabelMarks& marks, Team& team);

/// Whether a label's marks are on the background rather than on an object: they lie off the main subject, on
/// colours that lead to much of the image's border.
bool surroundsSubject(const Pyramid& pyramid, const LabelMarks& marks, uint8_t label, Team& team);

}  // namespace histocut::detail
