#pragma once

#include <vector>

#include "histocut/region/hints.hpp"

namespace histocut::detail::region {

/// Log-odds beyond any that the energy tells apart.
inline constexpr float ruledOut = -12;

/// Where the object is, before any cut: the source of the energy's data term.
struct Cue {
  ScaledMap logOdds;  ///< The network's log-odds, plus a prior's away from its outline.
  /// A prior whose outline follows the photo's edges. It counts pixel by pixel, as far as `priorShare` says.
  std::optional<Prior> exactPrior{};
  ScaledMap priorShare{};
  /// The box, and then the bounds of any object that is marked outside it. If there are any, the object lies
  /// within them.
  std::vector<Rect> allowedAreas{};
  double confidence = 0;  ///< An estimate of the cue's intersection over union with what was meant.
};

/// How sure the network is of its pixels, from 0 to 1.
inline double certaintyOf(const ScaledMap& logOdds) {
  return softIou(indicator(above(logOdds.values)), toProbabilities(logOdds.values));
}

/// An answer is likely to be right if the network is sure of it, and its guess had said the same.
inline double confidenceIn(const ScaledMap& logOdds, const Plane<float>& guess) {
  return (certaintyOf(logOdds) + softIou(indicator(above(logOdds.values)), guess)) / 2;
}

/// Finds the object with a few looks of the network, each of which frames the answer of the one before.
Cue findCue(const Hints& hints, Team& team, const Progress& progress);

}  // namespace histocut::detail::region
