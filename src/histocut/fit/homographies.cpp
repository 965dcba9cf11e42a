// The wasm compiles this file for size.
#include "histocut/fit/homographies.hpp"

#include <algorithm>
#include <cmath>
#include <memory>

#include "histocut/core/math.hpp"
#include "histocut/core/order.hpp"
#include "histocut/fit/homography_family.hpp"
#include "histocut/fit/pixel_homographies.hpp"
#include "histocut/fit/weights.hpp"

namespace histocut {

using namespace detail;

namespace {

using Fitter = ModelFitter<HomographyFamily>;

/// As a share of the extent of the matches: 0.4 pixels in a view 640 wide.
constexpr double usualNoise = 0.0007;

/// In median distances from the middle of the matches.
constexpr double farOutside = 16;

std::vector<Match> readMatches(std::span<const double> values) {
  if (values.size() > size_t{4} * maxMatches) {
    fail(ErrorCode::TooLarge, {"matches has ", values.size() / 4, " matches; the limit is ", maxMatches});
  }
  if (values.size() % 4 != 0) {
    failInvalid({"matches has ", values.size(), " values; it must have four for each match: x1 y1 x2 y2"});
  }
  std::vector<Match> matches;
  for (size_t i = 0; i < values.size(); ++i) {
    if (std::abs(values[i]) > 1e12 && std::isfinite(values[i])) {
      failInvalid({"matches[", i, "] is ", values[i], "; it must be a coordinate within ±1e12"});
    }
    if (i % 4 == 3) matches.push_back({values[i - 3], values[i - 2], values[i - 1], values[i]});
  }
  return matches;
}

/// Trackers mark a lost point with NaN.
bool isFinite(const Match& match) {
  return std::isfinite(match.x1 + match.y1 + match.x2 + match.y2);
}

/// Moves and scales one view's points to about unit size. Wild ones must not matter, such as the
/// (−9999, −9999) with which some trackers mark a lost point. So a value counts once however often it occurs,
/// and not at all if it lies far outside the rest.
struct Normalisation {
  double x = 0;
  double y = 0;
  double extent = 1;

  Normalisation(std::span<const Match> matches, double Match::* xOf, double Match::* yOf) {
    if (matches.empty()) return;
    const auto span = [&](double Match::* coordinate, double& middle) {
      std::vector<double> values(matches.size());
      std::ranges::transform(matches, values.begin(), coordinate);
      sortRising(values);
      values.erase(std::ranges::unique(values).begin(), values.end());
      middle = values[values.size() / 2];
      std::vector<double> distances = values;
      for (double& value : distances) value = std::abs(value - middle);
      const double fence = farOutside * valueOfRank(distances, distances.size() / 2);
      std::erase_if(values, [&](double value) { return std::abs(value - middle) > fence; });
      const size_t trimmed = values.size() / 50;
      return values[values.size() - 1 - trimmed] - values[trimmed];
    };
    extent = std::max({span(xOf, x), span(yOf, y), 1e-9});
  }

  Homography forward() const { return {{1 / extent, 0, -x / extent, 0, 1 / extent, -y / extent, 0, 0, 1}}; }
  Homography backward() const { return {{extent, 0, x, 0, extent, y, 0, 0, 1}}; }
};

void requireOptions(const HomographyOptions& options) {
  requireFitWeights(options);
  if (options.noise) requireInRange("noise", *options.noise, 1e-9, 1e9);
  if (options.left.has_value() != options.right.has_value()) {
    failInvalid({options.left ? "right" : "left", " is missing; labelling pixels needs both left and right"});
  }
  if (options.left) requireImage("left", *options.left, maxViewPixels);
  if (options.right) requireImage("right", *options.right, maxViewPixels);
}

/// The best of a few searches from scratch. Each starts with cheap labels, because a plane that another
/// homography half explains pays for its own only after both have been refitted.
std::unique_ptr<Fitter> search(HomographyFamily& family, int64_t labelCost, int maxIterations,
                               Progress progress) {
  const int count = family.graph().siteCount();
  const int searches = count > 5000 ? 1 : 3;
  std::unique_ptr<Fitter> best;
  for (int i = 0; i < searches; ++i) {
    const Progress part = progress.part(1.0 * i / searches, (i + 1.0) / searches);
    Labelling outliers(family.graph(), family.pairwise(), std::vector<Label>(count),
                       std::vector<Cost>(count, family.outlierCost(0)));
    auto fitter =
        std::make_unique<Fitter>(family, std::move(outliers), std::vector<HomographyModel>(1), labelCost / 2);
    fitter->settle(std::min(maxIterations, 3), labelCost / 20, part.part(0, 0.5));
    fitter->setLabelCost(labelCost);
    fitter->settle(maxIterations, labelCost / 20, part.part(0.5, 1));
    if (!best || fitter->labelling().energy().total() < best->labelling().energy().total())
      best = std::move(fitter);
  }
  return best;
}

}  // namespace

HomographiesResult fitHomographies(std::span<const double> matches, const HomographyOptions& options) {
  requireOptions(options);
  const std::vector<Match> given = readMatches(matches);
  const Progress whole(options.onProgress);
  const double share = options.left ? 0.2 : 1;

  // A match listed twice is no more evidence, and the order of the list is none.
  std::vector<Match> distinct;
  std::ranges::copy_if(given, std::back_inserter(distinct), isFinite);
  std::ranges::sort(distinct);
  distinct.erase(std::ranges::unique(distinct).begin(), distinct.end());

  const Normalisation first(distinct, &Match::x1, &Match::y1);
  const Normalisation second(distinct, &Match::x2, &Match::y2);
  std::vector<Match> unit;
  unit.reserve(distinct.size());
  for (const Match& match : distinct) {
    unit.push_back({(match.x1 - first.x) / first.extent, (match.y1 - first.y) / first.extent,
                    (match.x2 - second.x) / second.extent, (match.y2 - second.y) / second.extent});
  }
  const double noise =
      options.noise ? std::max(*options.noise * 2 / (first.extent + second.extent), 1e-12) : usualNoise;
  HomographyFamily family(unit, {noise, roundTo(options.outlierCost * costScale),
                                 roundTo(options.smoothness * costScale), options.seed});
  // Any four matches fit exactly, and a share of all the others fit by chance.
  const double labelCost = options.labelCost.value_or(60 + 0.03 * unit.size());
  const auto cost = roundTo<int64_t>(labelCost * costScale);
  const std::unique_ptr<Fitter> fitter =
      search(family, cost, options.maxIterations, whole.part(0, 0.9 * share));

  HomographiesResult result;
  static_cast<Convergence&>(result) =
      fitter->run(options.maxIterations, cost / 100, whole.part(0.9 * share, share));
  const std::vector<uint16_t> labels = fitter->rankedLabels();
  for (const Match& match : given) {
    result.labels.push_back(
        isFinite(match) ? labels[std::ranges::lower_bound(distinct, match) - distinct.begin()] : 0);
  }
  for (const Label label : fitter->largestFirst()) {
    result.homographies.push_back(
        second.backward().after(fitter->models()[label].map).after(first.forward()));
  }
  if (options.left && options.right) {
    result.pixelLabels =
        labelPixels(*options.left, *options.right, {result.homographies, given, result.labels},
                    options.histogramWeight, options.bins, whole.part(share, 1));
  }
  for (Homography& homography : result.homographies) {
    const double last = homography.h[8];
    for (double& entry : homography.h) entry /= last != 0 ? last : 1;
  }
  whole.report(1);
  return result;
}

}  // namespace histocut
