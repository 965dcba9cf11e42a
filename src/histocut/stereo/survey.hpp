#pragma once

#include "histocut/core/team.hpp"
#include "histocut/stereo/stereo.hpp"
#include "histocut/stereo/view.hpp"

/// What can be learnt about a pair before it is matched, and put right.
namespace histocut::matching {

struct Survey {
  int drop = 0;                        ///< How many rows lower the right view shows the scene.
  std::array<float, 3> gain{1, 1, 1};  ///< With `offset`, from the right view's channels to the left's.
  std::array<float, 3> offset{};
};

/// Rejects views that are several rows out of alignment, or swapped with respect to a given range.
Survey surveyPair(const Pair& pair, const StereoOptions& options);

/// Gives the right view the rows and the exposure of the left, and marks striped views.
void correct(Pair& pair, const Survey& survey);

/// The ends that the options leave out come from matching a small copy of the pair.
DisparityRange resolveRange(const Pair& pair, const StereoOptions& options, Team& team);

}  // namespace histocut::matching
