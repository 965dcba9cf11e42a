// The wasm compiles this file for size.
#include "histocut/stereo/survey.hpp"

#include <algorithm>
#include <cmath>

#include "histocut/core/error.hpp"
#include "histocut/core/math.hpp"
#include "histocut/fit/epipolar.hpp"
#include "histocut/views/match_statistics.hpp"
#include "histocut/views/matcher.hpp"
#include "histocut/views/warp.hpp"

namespace histocut::detail::matching {
namespace {

using features::Correspondences;

/// Enough to see that a pair is aligned. Any other pair is matched again with the full effort.
constexpr features::Effort quickEffort{120'000, 2, 400, 400, true};

/// Fewer matches than this prove nothing.
constexpr size_t leastMatches = 12;

/// A view with this many keypoints has detail, and one with a twentieth as many is blank.
constexpr int detailedKeypoints = 200;

/// Two views of one scene with this many keypoints each have matches, unless they show a repeated pattern.
constexpr int fairKeypoints = 30;

/// In pixels: the row gap that registration copes with, so that the right view need not be warped.
constexpr double negligibleGap = 0.75;

/// The right view's warp must bring this share of the true matches within a pixel of their rows. Less is
/// asked of a pair that is level as it is.
constexpr double leastAlignedShare = 0.88;
constexpr double leastLevelShare = 0.75;

/// The limits on that warp: the sine of its turn, its zoom, and its tilt towards a corner.
constexpr double mostTurn = 0.18;
constexpr double mostZoom = 0.1;
constexpr double mostTilt = 0.1;

/// In levels, for a pixel one deviation from the mean.
constexpr double negligibleExposure = 14;

struct Alignment {
  Homography correction;       ///< Of the right view's pixels.
  std::vector<Match> inliers;  ///< Uncorrected.
  double gap = 0;              ///< The rows by which it moves them, but for the tenth that move most.
  bool isMild = false;
};

/// Larger views are allowed larger errors, as if they had been shrunk to half a megapixel.
double toleranceFor(const ImageView& view) {
  return std::max(1 / halfDiagonal(view), 0.002);
}

Alignment alignRows(const std::vector<Match>& matches, const ImageView& view) {
  const Homography centred = centring(view, halfDiagonal(view));
  const Homography back = centred.inverse();
  const auto fit = fitRowAlignment(mapped(matches, centred, centred), toleranceFor(view));
  if (fit.inliers.size() < leastMatches) return {};
  const Homography map = conformalAtOrigin(fit.model.right);
  Alignment alignment{back.after(map).after(centred), mapped(fit.inliers, back, back)};
  std::vector<Match> moves = alignment.inliers;
  for (Match& move : moves) move.y1 = alignment.correction.apply(move.x2, move.y2)[1];
  alignment.gap = quantileOf(moves, 0.9, rowGapOf);
  alignment.isMild = std::abs(map.h[1]) < mostTurn && std::abs(map.h[0] - 1) < mostZoom &&
                     std::abs(map.h[6]) + std::abs(map.h[7]) < mostTilt;
  return alignment;
}

bool explainsMost(const Alignment& alignment, size_t count) {
  return alignment.isMild &&
         static_cast<double>(alignment.inliers.size()) >=
             (alignment.gap < 1 ? leastLevelShare : leastAlignedShare) * static_cast<double>(count);
}

/// Repeated patterns give wrong matches that support each other, but no epipolar geometry explains those
/// either.
void requireAlignable(const Alignment& alignment, const std::vector<Match>& matches, const ImageView& view) {
  if (explainsMost(alignment, matches.size())) return;
  const Homography centred = centring(view, halfDiagonal(view));
  if (explainsMost(
          alignment,
          fitEpipolarGeometry(mapped(matches, centred, centred), toleranceFor(view)).geometry.inliers.size()))
    return;
  failInvalid({"left and right are not rectified: their points lie up to ",
               std::ceil(quantileOf(matches, 0.95, rowGapOf)),
               " rows out of alignment, in a way that moving one view cannot correct; pass them through "
               "rectify first"});
}

void requireDetailInBoth(const Correspondences& found) {
  const auto [left, right] = found.keypoints;
  if (std::max(left, right) < detailedKeypoints || 20 * std::min(left, right) >= detailedKeypoints) return;
  failInvalid({left < right ? "left" : "right", " is blank and ", left < right ? "right" : "left",
               " is not; the views must show the same scene"});
}

/// Positive disparities are what the caller expects, so they are never doubted.
bool seemsSwapped(std::span<const Match> matches) {
  constexpr double suspectDistance = 1.4;
  return quantileOf(matches, 0.25, disparityOf) < -1 && signOfDisparities(matches) < 0 &&
         evidenceOfOrder(matches, suspectDistance) < 0;
}

void requireUnswapped(std::span<const Match> matches, const StereoOptions& options) {
  size_t within = 0;
  size_t withinIfSwapped = 0;
  const auto holds = [&](int d) {
    return d >= options.minDisparity.value_or(d) && d <= options.maxDisparity.value_or(d);
  };
  size_t telling = 0;
  for (const Match& match : matches) {
    const int disparity = roundTo(disparityOf(match));
    if (std::abs(disparity) <= 1) continue;
    ++telling;
    within += holds(disparity);
    withinIfSwapped += holds(-disparity);
  }
  if (telling < leastMatches || 5 * within > telling || 2 * withinIfSwapped < telling) return;
  failInvalid({"left and right seem to be swapped: their disparities are around ",
               roundTo(quantileOf(matches, 0.5, disparityOf)),
               ", outside the range given; exchange the views, or leave out minDisparity and maxDisparity"});
}

}  // namespace

Survey surveyPair(const ImageView& left, const ImageView& right, const StereoOptions& options, Team& team) {
  Correspondences found = features::findCorrespondences(left, right, quickEffort, team, {});
  Alignment alignment = alignRows(found.matches, left);
  const auto isLevel = [&] { return alignment.gap < std::max(negligibleGap, 0.25 * found.pixel); };
  if (found.matches.size() < 2 * leastMatches || !explainsMost(alignment, found.matches.size()) ||
      !isLevel()) {
    found = features::findCorrespondences(left, right, features::fullEffort, team, {});
    alignment = alignRows(found.matches, left);
    if (found.matches.size() < (alignment.isMild ? 1 : 2) * leastMatches) {
      requireDetailInBoth(found);
      return {{}, {}, std::ranges::min(found.keypoints) >= fairKeypoints};
    }
    requireAlignable(alignment, found.matches, left);
  }
  Survey survey;
  if (!isLevel()) survey.report = {.misalignment = alignment.gap, .correction = alignment.correction};
  survey.matches = mapped(alignment.inliers, {}, survey.report.correction);
  survey.report.matches = static_cast<int>(survey.matches.size());
  survey.report.swapped = seemsSwapped(survey.matches);
  requireUnswapped(survey.matches, options);
  return survey;
}

/// Equates the mean and the spread of each channel over the patches around the matches.
void equaliseExposure(Pair& pair, std::span<const Match> matches) {
  constexpr int radius = 3;
  const Rect inside = pair.left.bounds().grown(-radius);
  for (int channel = 0; channel < 3; ++channel) {
    std::array<double, 2> sums{};
    std::array<double, 2> squares{};
    double count = 0;
    for (const Match& match : matches) {
      const int x = roundTo(match.x1);
      const int y = roundTo(match.y1);
      const int disparity = roundTo(disparityOf(match));
      if (!inside.contains(x, y) || !inside.contains(x - disparity, y)) continue;
      for (int v = y - radius; v <= y + radius; ++v) {
        for (int u = x - radius; u <= x + radius; ++u) {
          const std::array<int, 2> values{pair.left.colour[channel](u, v),
                                          pair.right.colour[channel](u - disparity, v)};
          // Clipped and blank pixels say nothing about the gain.
          if (std::ranges::min(values) == 0 || std::ranges::max(values) == 255) continue;
          ++count;
          for (int i = 0; i < 2; ++i) {
            sums[i] += values[i];
            squares[i] += values[i] * values[i];
          }
        }
      }
    }
    if (count == 0) continue;
    const auto variance = [&](int i) { return 1 + (squares[i] - sums[i] * sums[i] / count) / count; };
    const double gain = std::sqrt(variance(0) / variance(1));
    const double offset = (sums[0] - gain * sums[1]) / count;
    // The estimate is rough. A smaller difference does less harm than its correction would.
    if (std::abs(sums[0] - sums[1]) / count + std::abs(gain - 1) * std::sqrt(variance(1)) <
        negligibleExposure)
      continue;
    std::array<uint8_t, 256> table{};
    for (int value = 0; value < 256; ++value)
      table[value] = std::clamp(roundTo(gain * value + offset), 0, 255);
    for (uint8_t& value : pair.right.colour[channel].data) value = table[value];
  }
}

}  // namespace histocut::detail::matching
