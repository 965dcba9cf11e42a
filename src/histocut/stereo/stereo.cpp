// The wasm compiles this file for size.
#include "histocut/stereo/stereo.hpp"

#include <algorithm>
#include <string_view>

#include "histocut/core/error.hpp"
#include "histocut/core/math.hpp"
#include "histocut/image/median.hpp"
#include "histocut/stereo/ncc_expansion.hpp"
#include "histocut/stereo/pixel_planes.hpp"
#include "histocut/stereo/registration.hpp"
#include "histocut/stereo/search_range.hpp"
#include "histocut/stereo/semi_global.hpp"
#include "histocut/stereo/slanted_planes.hpp"
#include "histocut/stereo/survey.hpp"
#include "histocut/views/warp.hpp"

namespace histocut {

using namespace detail;

namespace {

using namespace matching;

constexpr int speckleSize = 100;
constexpr int reliableSize = 30;

/// With no planes to smooth it afterwards, the semi-global map needs higher penalties.
constexpr double quickSmoothness = 1.3;

/// Floats hold every whole disparity up to here.
constexpr int maxMagnitude = 1 << 24;

void requireOptions(const StereoOptions& options, const ImageView& left) {
  using enum StereoMethod;
  const auto require = [&]<typename T>(std::string_view name, const std::optional<T>& value, double low,
                                       double high, std::initializer_list<StereoMethod> methods) {
    if (!value) return;
    static constexpr std::array names{"sgm", "expansion", "slanted", "auto"};
    if (std::ranges::find(methods, options.method) == methods.end()) {
      failInvalid({name, " is not an option of method '", names[static_cast<int>(options.method)],
                   "'; it belongs to '", names[static_cast<int>(*methods.begin())], "'"});
    }
    if constexpr (std::is_arithmetic_v<T>) requireInRange(name, *value, low, high);
  };
  require("smoothness", options.smoothness, 0, 1000, {Expansion, Sgm, Slanted, Auto});
  require("dataWeight", options.dataWeight, 0, 1000, {Expansion, Slanted});
  require("maxIterations", options.maxIterations, 1, 1000, {Expansion, Slanted, Auto});
  require("histogramWeight", options.histogramWeight, 0, 1000, {Expansion});
  require("bins", options.bins, 1, 64, {Expansion});
  require("truncation", options.truncation, 1, 1000, {Expansion});
  require("initialDisparity", options.initialDisparity, 0, 0, {Slanted});
  require("segmentSize", options.segmentSize, 4, 256, {Slanted});
  require("frontoParallel", options.frontoParallel, 0, 1, {Slanted});
  require("colorWeight", options.colorWeight, 0, 1000, {Slanted});
  require("junctionWeight", options.junctionWeight, 0, 1000, {Slanted});
  if (options.initialDisparity)
    requireOnePerPixel("initialDisparity", options.initialDisparity->size(), left.width, left.height);

  // A range may reach as far as it likes, as long as it starts within reach.
  const int low = options.minDisparity.value_or(INT32_MIN);
  const int high = options.maxDisparity.value_or(INT32_MAX);
  if (low > high)
    failInvalid({"minDisparity is ", low, "; it must not exceed maxDisparity, which is ", high});
  requireInRange("minDisparity", low, INT32_MIN, maxMagnitude);
  requireInRange("maxDisparity", high, -maxMagnitude, INT32_MAX);
}

void requireViews(const ImageView& left, const ImageView& right) {
  requireImage("left", left, maxStereoPixels);
  requireImage("right", right, maxStereoPixels);
  if (left.bounds() == right.bounds()) return;
  failInvalid({"left is ", left.width, "×", left.height, " and right is ", right.width, "×", right.height,
               "; the views must have the same size, as rectify makes them"});
}

void requireRoom(int width, DisparityRange range) {
  if (int64_t{width} * std::max(range.count(), 16) <= maxStereoRowCosts) return;
  fail(ErrorCode::TooLarge,
       {"the views are ", width, " pixels wide, with ", range.count(), " disparities from ", range.min,
        " to ", range.max, "; the limit on the product is ", maxStereoRowCosts,
        ", so narrow the range or shrink the views"});
}

StereoResult matchQuickly(const Pair& pair, DisparityRange range, const StereoOptions& options, Team& team,
                          Progress progress) {
  DisparityMap disparity =
      matchSemiGlobally(pair, range, quickSmoothness * options.smoothness.value_or(1), team, progress);
  removeSpeckles(disparity, speckleSize);
  return {medianOf(filled(disparity, range)), gapsOf(disparity), range};
}

/// The disparities that both views agree on, in patches large enough to trust.
DisparityMaps matchReliably(Pair& pair, DisparityRange range, Team& team, Progress progress) {
  registerRightView(pair, range, team, progress.part(0, 0.1));
  DisparityMaps maps = matchBothWays(pair, range, 1, team, progress.part(0.1, 1));
  team.forEach(2, [&](int i, int) { removeSpeckles(i == 0 ? maps.left : maps.right, reliableSize); });
  return maps;
}

DisparityMap givenDisparity(std::span<const float> values, const Rect& bounds) {
  DisparityMap disparity(bounds.width(), bounds.height());
  std::ranges::transform(values, disparity.data.begin(),
                         [&](float d) { return std::abs(d) <= maxMagnitude ? d : unknown; });
  return disparity;
}

/// Widens the estimated ends of a range, so that they do not clip a caller's disparities.
DisparityRange covering(DisparityRange range, const DisparityMap& disparity, const StereoOptions& options) {
  for (const float d : disparity.data) {
    if (!isKnown(d)) continue;
    if (!options.minDisparity) range.min = std::min(range.min, static_cast<int>(std::floor(d)));
    if (!options.maxDisparity) range.max = std::max(range.max, static_cast<int>(std::ceil(d)));
  }
  return range;
}

StereoResult matchSlanted(Pair& pair, DisparityRange range, const StereoOptions& options, Team& team,
                          Progress progress) {
  const Rect bounds = pair.left.bounds();
  const DisparityMap measured = options.initialDisparity
                                    ? givenDisparity(*options.initialDisparity, bounds)
                                    : matchReliably(pair, range, team, progress.part(0, 0.6)).left;
  if (options.initialDisparity) range = covering(range, measured, options);
  const Superpixels superpixels =
      findSuperpixels(pair.left, measured, options.segmentSize.value_or(usualSegmentSide(bounds)), team,
                      progress.part(0.6, 0.8));
  SlantedSettings settings{{options.dataWeight.value_or(1), options.smoothness.value_or(1),
                            options.colorWeight.value_or(1), options.junctionWeight.value_or(1)},
                           options.frontoParallel.value_or(false)};
  settings.maxIterations = options.maxIterations.value_or(settings.maxIterations);
  SlantedPlanes fit = fitSlantedPlanes(superpixels, pair.left, measured, filled(measured, range), settings,
                                       team, progress.part(0.8, 1));
  StereoResult result{render(superpixels.index.data, fit.planes, bounds, range),
                      {},
                      range,
                      fit.convergence,
                      {bounds.width(), bounds.height()},
                      std::move(fit.planes),
                      std::move(fit.boundaries)};
  result.occluded = occlusionsOf(result.disparity, pair);
  std::ranges::copy(superpixels.index.data, result.segments.data.begin());
  return result;
}

StereoResult matchAccurately(Pair& pair, DisparityRange range, const StereoOptions& options, Team& team,
                             Progress progress) {
  const DisparityMaps maps = matchReliably(pair, range, team, progress.part(0, 0.3));
  return expandPlanes(pair, maps, range, options, team, progress.part(0.3, 1));
}

}  // namespace

StereoResult stereo(const ImageView& left, const ImageView& right, const StereoOptions& options) {
  requireViews(left, right);
  requireOptions(options, left);
  Team team(options.threads);
  const Progress progress(options.onProgress);
  progress.report(0);

  // A caller who brings the disparities needs no match between the views.
  const Survey survey = options.initialDisparity ? Survey{} : surveyPair(left, right, options, team);
  progress.report(0.01);
  const bool isMoved = survey.report.misalignment > 0;
  const Image moved =
      isMoved ? warped(right, survey.report.correction, right.width, right.height, team, {}) : Image{};
  const ImageView aligned = isMoved ? moved.view() : right;
  Pair pair = pairOf(left, aligned);
  equaliseExposure(pair, survey.matches);
  const DisparityRange range = resolveRange(pair, survey, options, team);
  requireRoom(left.width, range);

  const Progress solving = progress.part(0.02, 0.99);
  StereoResult result = [&] {
    switch (options.method) {
      case StereoMethod::Expansion:
        // The published energy is of the colours as given.
        pair = pairOf(left, aligned);
        return expandDisparities(pair, range, options, solving);
      case StereoMethod::Sgm:
        return matchQuickly(pair, range, options, team, solving);
      case StereoMethod::Slanted:
        return matchSlanted(pair, range, options, team, solving);
      default:
        return matchAccurately(pair, range, options, team, solving);
    }
  }();
  result.pair = survey.report;
  progress.report(1);
  return result;
}

}  // namespace histocut
