#pragma once

#include "histocut/editor/plane_edit.hpp"
#include "histocut/region/minimise.hpp"

namespace histocut::detail {

/// The pixels that should join an object, or leave it, because of a stroke; nothing if the stroke agrees with
/// it. The object is where `labels` has the label of the hints, which already hold the stroke.
///
/// `mark` says which side the brushed pixels are on. Only pixels that are connected to them are found. The
/// energy is that of the part that was solved.
std::optional<region::Region> findCorrection(const region::Hints& hints, const Plane<uint8_t>& labels,
                                             const Patch& brushed, uint8_t mark,
                                             const region::Weights& weights, Team& team,
                                             const Progress& progress);

}  // namespace histocut::detail
