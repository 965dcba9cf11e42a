#pragma once

#include <span>
#include <vector>

#include "histocut/core/team.hpp"
#include "histocut/stereo/stereo.hpp"
#include "histocut/stereo/view.hpp"

/// What sparse matches tell about a pair before it is matched densely.
namespace histocut::detail::matching {

struct Survey {
  PairReport report;
  /// With the right view corrected. A flat or repetitive pair has none, and so has what is no pair.
  std::vector<Match> matches;
  /// Whether both views have detail and yet nearly no matches.
  bool isDoubtful = false;
};

/// Rejects a blank view beside one with detail, views that no warp of the right one can align, and views that
/// are swapped with respect to a given range.
Survey surveyPair(const ImageView& left, const ImageView& right, const StereoOptions& options, Team& team);

/// Gives the right view the exposure of the left: a gain and an offset for each channel.
void equaliseExposure(Pair& pair, std::span<const Match> matches);

}  // namespace histocut::detail::matching
