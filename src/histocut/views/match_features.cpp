// The wasm compiles this file for size.
#include "histocut/views/match_features.hpp"

#include "histocut/fit/homographies.hpp"
#include "histocut/views/matcher.hpp"

namespace histocut {

using namespace detail;

std::vector<Match> matchFeatures(const ImageView& left, const ImageView& right,
                                 const TwoViewOptions& options) {
  requireImage("left", left, maxViewPixels);
  requireImage("right", right, maxViewPixels);
  Team team(options.threads);
  const Progress progress(options.onProgress);
  progress.report(0);
  std::vector<Match> matches =
      features::findCorrespondences(left, right, features::fullEffort, team, progress.part(0, 0.99)).matches;
  progress.report(1);
  return matches;
}

}  // namespace histocut
