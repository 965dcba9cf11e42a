#pragma once

#include "histocut/cutout/evidence.hpp"
#include "histocut/cutout/score.hpp"

namespace histocut {

/// The default method. It alternates between colour histograms and cuts on a reduced photo, guided by where
/// the evidence puts the object, then solves the boundary at each finer level.
CutoutResult automaticCut(const Pyramid& pyramid, const Score& score, const Evidence& evidence,
                          const CutoutOptions& options, Team& team, const Progress& progress);

}  // namespace histocut
