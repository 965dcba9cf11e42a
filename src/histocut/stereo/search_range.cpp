#include "histocut/stereo/search_range.hpp"

#include <algorithm>
#include <cmath>

#include "histocut/core/error.hpp"
#include "histocut/core/math.hpp"
#include "histocut/stereo/patches.hpp"
#include "histocut/stereo/semi_global.hpp"
#include "histocut/views/match_statistics.hpp"

namespace histocut::detail::matching {
namespace {

constexpr double smallPixels = 120'000;
constexpr int smallWidth = 700;

/// A patch of like disparities is believed if it has this many pixels of the small copy, and its colours
/// differ from their matches by less than this share of their own variation.
constexpr int leastPatch = 50;
constexpr float mostMismatch = 0.5F;

/// Added to each difference, so that the noise of a sky, which matches somewhere by chance, is not believed.
constexpr float noiseHandicap = 0.15F;

/// Unrelated views have believable patches over less than this share of their pixels.
constexpr double leastBelievedShare = 0.12;

/// The least and the greatest of some disparities.
struct Span {
  double low = 0;
  double high = 0;
};

/// Where disparities may lie, given those of the matches. Something much nearer than all of them is likely,
/// and something much farther is not.
Span spanToSearch(const Survey& survey, double width) {
  if (survey.matches.empty()) return {-0.6 * width, 0.6 * width};
  const double low = quantileOf(survey.matches, 0.02, disparityOf);
  const double high = quantileOf(survey.matches, 0.98, disparityOf);
  const double reach = 0.05 * width + (high - low) / 2;
  if (survey.report.swapped) return {std::min(low - reach, high - 0.35 * width), high < 1 ? 0 : high + reach};
  return {low > -1 ? 0 : low - reach, std::max(high + reach, low + 0.35 * width)};
}

/// Forgets the patches that are small, or that do not look like their matches.
void keepBelievable(DisparityMap& disparity, const Pair& pair) {
  const auto [index, sizes] =
      findPatches(disparity, [](float a, float b) { return std::abs(a - b) <= 0.7F; });
  struct Sums {
    float mismatch = 0;
    float variation = 0;
  };
  std::vector<Sums> sums(sizes.size());
  const int64_t least = std::min<int64_t>(leastPatch, disparity.bounds().area() / 16);
  const Bytes left = greyOf(pair.left);
  const Bytes right = greyOf(pair.right);
  for (int y = 1; y + 1 < disparity.height; ++y) {
    for (int x = 1; x + 1 < disparity.width; ++x) {
      const float match = static_cast<float>(x) - disparity(x, y);
      if (sizes[index(x, y)] < least || !(match >= 1 && match < static_cast<float>(disparity.width - 2)))
        continue;
      const auto column = static_cast<int>(match);
      const auto seen = [&](int dx, int dy) {
        const uint8_t* const at = &right(column + dx, y + dy);
        return static_cast<float>(at[0]) +
               (match - static_cast<float>(column)) * static_cast<float>(at[1] - at[0]);
      };
      Sums& sum = sums[index(x, y)];
      for (const int dx : {0, 1}) {
        const int dy = 1 - dx;
        const auto ours = static_cast<float>(left(x + dx, y + dy) - left(x - dx, y - dy));
        const float theirs = seen(dx, dy) - seen(-dx, -dy);
        // Roots keep one strong edge, which matches many others, from deciding.
        sum.mismatch += std::sqrt(std::abs(ours - theirs) + 1) - 1 + noiseHandicap;
        sum.variation += std::sqrt(std::abs(ours) + std::abs(theirs) + 1) - 1;
      }
    }
  }
  for (size_t i = 0; i < index.data.size(); ++i) {
    const Sums& sum = sums[index.data[i]];
    if (!(sum.mismatch < mostMismatch * sum.variation)) disparity.data[i] = unknown;
  }
}

DisparityRange estimateRange(const Pair& pair, const Survey& survey, Team& team) {
  const int factor = std::max(shrinkFactor(pair.left, smallPixels), divideUp(pair.left.width(), smallWidth));
  const Pair small = shrunk(pair, factor);
  const Span searched = spanToSearch(survey, pair.left.width());
  const auto shrink = [&](double d) {
    return std::clamp(roundTo(d / factor), -small.left.width(), small.left.width());
  };
  DisparityMap disparity =
      matchSemiGlobally(small, {shrink(searched.low) - 1, shrink(searched.high) + 1}, 1, team, {});
  keepBelievable(disparity, small);
  std::erase_if(disparity.data, [](float d) { return !isKnown(d); });
  if (survey.isDoubtful && static_cast<double>(disparity.data.size()) <
                               leastBelievedShare * static_cast<double>(small.left.bounds().area())) {
    failInvalid(
        {"left and right have nearly nothing in common; they must be two views of one scene, with its points "
         "on the same rows"});
  }
  for (const double share : {0.02, 0.98}) {
    if (!survey.matches.empty())
      disparity.data.push_back(static_cast<float>(quantileOf(survey.matches, share, disparityOf) / factor));
  }
  if (disparity.data.empty()) return {};
  const auto [low, high] = std::ranges::minmax(disparity.data);
  const double margin = 1 + (high - low) / 10;
  return {static_cast<int>(std::floor(std::max((low - margin) * factor, searched.low))),
          static_cast<int>(std::ceil(std::min((high + margin) * factor, searched.high)))};
}

}  // namespace

DisparityRange resolveRange(const Pair& pair, const Survey& survey, const StereoOptions& options,
                            Team& team) {
  const bool isGiven = options.minDisparity && options.maxDisparity;
  DisparityRange range = isGiven && !survey.isDoubtful ? DisparityRange{} : estimateRange(pair, survey, team);
  range.min = options.minDisparity.value_or(std::min(range.min, options.maxDisparity.value_or(range.min)));
  range.max = options.maxDisparity.value_or(std::max(range.max, range.min));
  // No pixel has a match further away than the width.
  const int widest = pair.left.width() - 1;
  return {std::min(std::max(range.min, -widest), range.max),
          std::max(std::min(range.max, widest), range.min)};
}

}  // namespace histocut::detail::matching
