// The wasm compiles this file for size.
#include "histocut/views/rectify.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "histocut/core/error.hpp"
#include "histocut/core/math.hpp"
#include "histocut/fit/epipolar.hpp"
#include "histocut/views/match_statistics.hpp"
#include "histocut/views/matcher.hpp"
#include "histocut/views/warp.hpp"

// Until the images are framed, each view has centred coordinates in which its corners are at distance 1.
namespace histocut {

using namespace detail;

namespace {

using Maps = std::array<Homography, 2>;

constexpr size_t leastMatches = 16;

/// The greatest error of an inlier, in pixels of the matcher's finest level.
constexpr double inlierError = 1;

/// So many matches, and such a share of all, must show parallax.
constexpr int leastWithParallax = 10;
constexpr double leastShareWithParallax = 0.03;

/// The limit on a map's z at one corner of its view over that at another. Lengths change by as much.
constexpr double mostForeshortening = 6;

/// Focal lengths from a wide lens's to a normal one's. A phone's main camera has about 1.2.
constexpr std::array plausibleFocalLengths{1.05, 1.25, 1.5, 1.9, 2.5};
constexpr double usualFocalLength = 1.4;

/// The rectified images are cut to this many times a view's longer side, each way.
constexpr double mostGrowth = 1.4;

/// Half a view's width and height.
struct Extent {
  double x;
  double y;

  explicit Extent(const ImageView& view)
      : x(view.width / (2 * halfDiagonal(view))), y(view.height / (2 * halfDiagonal(view))) {}
};

double foreshorteningOf(const Vector3& w, const Extent& extent) {
  const double change = std::abs(w.x) * extent.x + std::abs(w.y) * extent.y;
  return change < std::abs(w.z) ? (std::abs(w.z) + change) / (std::abs(w.z) - change)
                                : std::numeric_limits<double>::infinity();
}

/// Any pair of corresponding epipolar lines may be sent to infinity. This takes the pair that foreshortens
/// the views least (Loop and Zhang 1999), and keeps angles and, on average, lengths at the views' centres.
Maps leastDistorting(const EpipolarGeometry& geometry, const std::array<Extent, 2>& extents) {
  constexpr int steps = 500;
  Maps best;
  double least = mostForeshortening * mostForeshortening;
  bool isFound = false;
  for (int step = -steps; step < steps; ++step) {
    // The rational points of a half circle.
    const double t = static_cast<double>(step) / steps;
    const Homography mix{{1, 0, 0, 0, 1 - t * t, -2 * t, 0, 2 * t, 1 - t * t}};
    const Maps maps{mix.after(geometry.left), mix.after(geometry.right)};
    const double first = foreshorteningOf(maps[0].row(2), extents[0]);
    const double second = foreshorteningOf(maps[1].row(2), extents[1]);
    if (std::max(first, second) > mostForeshortening || first * second >= least) continue;
    least = first * second;
    best = {conformalAtOrigin(maps[0]), conformalAtOrigin(maps[1])};
    isFound = true;
  }
  if (!isFound) {
    failInvalid(
        {"the camera moved forward or back between left and right, and such views cannot be rectified; "
         "step sideways between the photos"});
  }
  // The images stay as nearly upright as they can.
  const double scale = std::sqrt(best[0].row(0).length() * best[1].row(0).length());
  const Homography zoom = Homography::zoomAndShift((best[0].h[0] + best[1].h[0] < 0 ? -1 : 1) / scale, 0, 0);
  return {zoom.after(best[0]), zoom.after(best[1])};
}

/// Rows that make the maps those of two turned cameras of this focal length, so that disparity is 0 at
/// infinity and proportional to inverse depth. Their common stretch and shear keep angles at the centres, on
/// average.
Maps withMetricColumns(Maps maps, double focalLength) {
  const auto onRays = [&](const Vector3& row) {
    return Vector3{row.x * focalLength, row.y * focalLength, row.z};
  };
  std::array<Vector3, 2> columns;
  double stretch = 0;
  double shear = 0;
  for (int i = 0; i < 2; ++i) {
    const Vector3 w = maps[i].row(2);
    const Vector3 baseline = onRays(maps[i].row(1)).cross(onRays(w)) * (1 / onRays(w).length());
    columns[i] = {baseline.x / focalLength, baseline.y / focalLength, baseline.z};
    const Vector3 slope = columns[i] - w * columns[i].z;
    const Vector3 across = maps[i].row(0);
    stretch += slope.dot(across) / across.dot(across) / 2;
    shear += slope.dot({-across.y, across.x, 0}) / across.dot(across) / 2;
  }
  for (int i = 0; i < 2; ++i)
    maps[i] = Homography::fromRows((columns[i] - maps[i].row(1) * shear) * (1 / stretch), maps[i].row(1),
                                   maps[i].row(2));
  return maps;
}

/// The disparities depend on the unknown focal length, so each plausible one has a vote.
bool isSwapped(const Maps& maps, std::span<const Match> inliers) {
  // The maps undo the cameras' turns, so only a very large constant is likely to be left.
  constexpr double suspectDistance = 5;
  double votesForOrder = 0;
  for (const double focalLength : plausibleFocalLengths) {
    const Maps metric = withMetricColumns(maps, focalLength);
    votesForOrder += evidenceOfOrder(mapped(inliers, metric[0], metric[1]), suspectDistance);
  }
  return votesForOrder < 0;
}

/// The disparity to call 0. It is below that of every match, and is infinity's if that is believable.
double zeroDisparity(std::span<const Match> rectified, double pixel) {
  const double spread = quantileOf(rectified, 0.98, disparityOf) - quantileOf(rectified, 0.02, disparityOf);
  const double highest = quantileOf(rectified, 0, disparityOf) - 3 * pixel - spread / 8;
  return std::clamp(0.0, highest - 2 * spread, highest);
}

struct Interval {
  double low = std::numeric_limits<double>::infinity();
  double high = -std::numeric_limits<double>::infinity();

  void add(double value) { *this = {std::min(low, value), std::max(high, value)}; }

  /// The part of at most this length that lies most nearly around `middle`.
  Interval cut(double length, double middle) const {
    const double start = std::max(low, std::min(middle - length / 2, high - length));
    return {start, std::min(high, start + length)};
  }
};

/// The columns that either view covers, and the rows that both do.
std::array<Interval, 2> coverage(const Maps& maps, const std::array<Extent, 2>& extents) {
  Interval columns;
  std::array<Interval, 2> rows;
  for (int i = 0; i < 8; ++i) {
    const Extent& extent = extents[i / 4];
    const auto [x, y] =
        maps[i / 4].apply(i % 2 == 0 ? extent.x : -extent.x, i % 4 < 2 ? extent.y : -extent.y);
    columns.add(x);
    rows[i / 4].add(y);
  }
  return {columns, {std::max(rows[0].low, rows[1].low), std::min(rows[0].high, rows[1].high)}};
}

void requireGeometry(const EpipolarFit& fit, size_t matchCount) {
  const size_t count = fit.geometry.inliers.size();
  if (count < leastMatches || 2 * count < matchCount) {
    failInvalid({"only ", count, " of the ", matchCount,
                 " points that left and right have in common fit one move of the camera; ",
                 "the photos must show the same scene, and it must keep still"});
  }
  if (fit.withParallax <
      std::max<double>(leastWithParallax, leastShareWithParallax * static_cast<double>(count))) {
    failInvalid(
        {"left and right show no parallax: the camera turned without moving, or the scene is flat or far "
         "away; step sideways between the photos"});
  }
}

}  // namespace

RectifiedPair rectify(const ImageView& left, const ImageView& right, const TwoViewOptions& options) {
  requireImage("left", left, maxRectifyPixels);
  requireImage("right", right, maxRectifyPixels);
  Team team(options.threads);
  const Progress progress(options.onProgress);
  progress.report(0);
  const features::Correspondences found =
      features::findCorrespondences(left, right, features::fullEffort, team, progress.part(0, 0.5));
  if (found.matches.size() < leastMatches) {
    failInvalid({"left and right have only ", found.matches.size(),
                 " points in common, and rectifying needs ", leastMatches,
                 "; the photos must overlap, and show some detail"});
  }

  const double unit = std::sqrt(halfDiagonal(left) * halfDiagonal(right));
  const double pixel = found.pixel / unit;
  const Maps centred{centring(left, halfDiagonal(left)), centring(right, halfDiagonal(right))};
  const std::array extents{Extent(left), Extent(right)};
  const EpipolarFit fit =
      fitEpipolarGeometry(mapped(found.matches, centred[0], centred[1]), inlierError * pixel);
  requireGeometry(fit, found.matches.size());
  const std::vector<Match>& inliers = fit.geometry.inliers;
  Maps maps = leastDistorting(fit.geometry.model, extents);
  const auto rectified = [&] { return mapped(inliers, maps[0], maps[1]); };
  const auto moveBoth = [&](const Homography& move) { maps = {move.after(maps[0]), move.after(maps[1])}; };

  RectifiedPair pair;
  pair.matches = static_cast<int>(inliers.size());
  pair.swapped = isSwapped(maps, inliers);
  maps = withMetricColumns(maps, usualFocalLength);
  if (pair.swapped) moveBoth(Homography::zoomAndShift(-1, 0, 0));
  maps[1] = Homography::zoomAndShift(1, zeroDisparity(rectified(), pixel), 0).after(maps[1]);

  const double longest = mostGrowth * 2 * std::max(extents[0].x, extents[0].y);
  auto [columns, rows] = coverage(maps, extents);
  columns = columns.cut(
      longest, quantileOf(rectified(), 0.5, [](const Match& match) { return (match.x1 + match.x2) / 2; }));
  rows = rows.cut(longest, quantileOf(rectified(), 0.5, [](const Match& match) { return match.y1; }));
  const auto pixelsIn = [&](const Interval& interval) {
    return std::max(1, roundTo(unit * (interval.high - interval.low)));
  };
  // A long, thin pair that must be turned fills a far larger rectangle.
  const int width = pixelsIn(columns);
  const int height = pixelsIn(rows);
  requireSize("each rectified image", width, height, 4 * maxRectifyPixels);
  moveBoth(Homography::zoomAndShift(unit, -unit * columns.low - 0.5, -unit * rows.low - 0.5));

  pair.rowError = quantileOf(rectified(), 0.5, rowGapOf);
  pair.homographies = {maps[0].after(centred[0]), maps[1].after(centred[1])};
  pair.left = warped(left, pair.homographies[0], width, height, team, progress.part(0.5, 0.75));
  pair.right = warped(right, pair.homographies[1], width, height, team, progress.part(0.75, 0.99));
  progress.report(1);
  return pair;
}

}  // namespace histocut
