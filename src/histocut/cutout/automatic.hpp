#pragma once

#include "histocut/problem/checked_input.hpp"

/// The default method: the engine of region/, for one object.
namespace histocut::detail {

CutoutResult automaticCut(const Pyramid& pyramid, const CheckedInput& input, const CutoutOptions& options,
                          Team& team, const Progress& progress);

Energy automaticEnergy(const Pyramid& pyramid, const MaskView& mask, const CheckedInput& input,
                       const CutoutOptions& options, Team& team);

}  // namespace histocut::detail
