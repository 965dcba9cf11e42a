#pragma once

#include "histocut/core/math.hpp"
#include "histocut/region/cue.hpp"

/// A prior counts three times over. The network gets it as a guess. Away from its outline it adds to the
/// network's log-odds. And if its outline is already on the photo's edges, it counts pixel by pixel.
namespace histocut::region {

/// The area to look at: the prior's object and the object's marks, with a margin.
Rect priorArea(const Hints& hints);

/// The prior's probabilities on the network's grid over an area.
Plane<float> priorGuess(const Hints& hints, const Rect& area);

/// Adds the prior to the network's answer, except where that has changed it because of a mark.
void addPrior(Cue& cue, const Hints& hints, const Plane<float>& guess);

/// The log-odds of a prior's probability, which is never believed beyond 99%.
inline float priorOdds(float probability) {
  const float believed = std::min(std::max(probability, 0.01F), 0.99F);
  return quickLog(believed / (1 - believed));
}

}  // namespace histocut::region
