#pragma once

#include "histocut/stereo/survey.hpp"

namespace histocut::detail::matching {

/// The ends that the options leave out come from matching a small copy of the pair. Rejects a doubtful pair
/// if little of that copy matches.
DisparityRange resolveRange(const Pair& pair, const Survey& survey, const StereoOptions& options, Team& team);

}  // namespace histocut::detail::matching
