#pragma once

#include "histocut/problem/evidence.hpp"

/// The default method: the engine of region/, for one object.
namespace histocut {

CutoutResult automaticCut(const Pyramid& pyramid, const Evidence& evidence, const CutoutOptions& options,
                          Team& team, const Progress& progress);

Energy automaticEnergy(const Pyramid& pyramid, const MaskView& mask, const Evidence& evidence,
                       const CutoutOptions& options, Team& team);

}  // namespace histocut
