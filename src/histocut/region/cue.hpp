#pragma once

#include <vector>

#include "histocut/region/hints.hpp"

namespace histocut::region {

/// Log-odds beyond any that the energy tells apart.
inline constexpr float ruledOut = -12;

/// Where the object is, before any cut: the source of the energy's data term.
struct Cue {
  View odds;  ///< The network's log-odds, plus a prior's away from its outline.
  /// A prior whose outline follows the photo's edges. It counts pixel by pixel, as far as `priorShare` says.
  std::optional<Prior> exactPrior{};
  View priorShare{};
  std::vector<Rect> limits{};  ///< If there are any, the object lies within them.
  double confidence = 0;       ///< An estimate of the cue's intersection over union with what was meant.
};

/// An answer is likely to be right if the network is sure of its pixels, and its guess had said the same.
inline double confidenceIn(const View& odds, const Plane<float>& guess) {
  const Plane<float> found = toProbabilities(above(odds.values));
  return (agreement(found, toProbabilities(odds.values)) + agreement(found, guess)) / 2;
}

/// Finds the object with a few looks of the network, each of which frames the answer of the one before.
Cue locate(const Hints& hints, Team& team, const Progress& progress);

}  // namespace histocut::region
