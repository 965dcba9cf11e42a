#pragma once

#include "histocut/core/math.hpp"
#include "histocut/problem/prior.hpp"
#include "histocut/region/cue.hpp"

/// A prior counts three times over. The network gets it as a guess. Away from its outline it adds to the
/// network's log-odds. And if its outline is already on the photo's edges, it counts pixel by pixel.
namespace histocut::detail::region {

/// The network's answer with the prior as its guess, plus the prior wherever no mark has changed it.
Cue followPrior(const Hints& hints, const Prior& prior, Team& team);

/// The log-odds of a prior's probability.
inline float priorOdds(float probability) {
  const float believed = std::min(std::max(probability, priorFloor), 1 - priorFloor);
  return quickLog(believed / (1 - believed));
}

}  // namespace histocut::detail::region
