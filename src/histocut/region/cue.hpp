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

/// Finds the object with a few looks of the network, each of which frames the answer of the one before.
Cue locate(const Hints& hints, Team& team, const Progress& progress);

/// Rules out the pieces of the object that none of its marks touch.
void keepMarkedPieces(View& odds, const Hints& hints);

}  // namespace histocut::region
