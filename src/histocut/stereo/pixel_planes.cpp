// The wasm compiles this file for size.
#include "histocut/stereo/pixel_planes.hpp"

#include <utility>

#include "histocut/stereo/plane_moves.hpp"

namespace histocut::detail::matching {
namespace {

/// A pair that is large, or rougher than this, gains next to nothing from more than one round.
constexpr int defaultRounds = 3;
constexpr float mostRoughnessForRounds = 0.08F;

/// Rounds end early when one lowers the energy by less than this share.
constexpr double leastProgress = 0.001;

/// In sides of a superpixel: the cells of the widest planes in two rounds of each three, and of the next
/// widest.
constexpr std::array widestCells{20, 10};
constexpr int wideCell = 4;

/// The superpixels' planes are only a start, and a stiff one leaves fewer strays on plain surfaces.
constexpr SlantedSettings startSettings{.weights = {.compatibility = 1.5}, .maxIterations = 3};

PlaneMap fromSuperpixels(const View& view, const DisparityMap& measured, DisparityRange range, Team& team,
                         Progress progress) {
  Superpixels superpixels =
      findSuperpixels(view, measured, usualSegmentSide(view.bounds()), team, progress.part(0, 0.4));
  SlantedPlanes fit = fitSlantedPlanes(superpixels, view, measured, filled(measured, range), startSettings,
                                       team, progress.part(0.4, 1));
  return {std::move(superpixels.index), std::move(fit.planes), fit.noise};
}

/// Pixel x of the half-size pair is at 2x + ½ in the whole one.
PlaneMap doubled(PlaneMap half, const Rect& bounds) {
  for (DisparityPlane& plane : half.planes) plane.c = 2 * plane.c - (plane.a + plane.b) / 2;
  Plane<Label> labels(bounds.width(), bounds.height());
  for (int y = 0; y < labels.height; ++y) {
    for (int x = 0; x < labels.width; ++x) labels(x, y) = half.labels(x / 2, y / 2);
  }
  return {std::move(labels), std::move(half.planes), 2 * half.noise};
}

std::pair<PlaneMap, Convergence> solve(const Pair& pair, const DisparityMaps& maps, DisparityRange range,
                                       const StereoOptions& options, Team& team, Progress progress) {
  const Rect bounds = pair.left.bounds();
  const bool isLarge = bounds.area() > largePixels;
  const double started = isLarge ? 0.5 : 0.2;
  PlaneMap start = isLarge ? doubled(solve(shrunk(pair, 2), {halved(maps.left), halved(maps.right)},
                                           range.halved(), options, team, progress.part(0, started))
                                         .first,
                                     bounds)
                           : fromSuperpixels(pair.left, maps.left, range, team, progress.part(0, started));
  const float noise = start.noise;
  PlaneLabels pixels(pair, maps, range, std::move(start), options.smoothness.value_or(1), team);
  PlaneMoves moves(pixels, maps.left, team);

  const int side = usualSegmentSide(bounds);
  const int rounds = options.maxIterations.value_or(
      isLarge || pixels.roughness() > mostRoughnessForRounds ? 1 : defaultRounds);
  Convergence convergence{{}, Stop::MaxIterations, {}};
  double before = pixels.energy().total();
  for (int round = 0; round < rounds && convergence.stop != Stop::Converged; ++round) {
    const Progress stage =
        progress.part(started, 1).part(static_cast<double>(round) / rounds, (round + 1.0) / rounds);
    // The first of several rounds leaves out the moves whose work the next would undo.
    const bool isOpening = round == 0 && rounds > 1;
    if (!isLarge && round % 3 < 2)
      moves.fitWide(widestCells[round % 3] * side, round / 3, stage.part(0, 0.25));
    if (!isLarge && !isOpening) moves.fitWide(wideCell * side, round, stage.part(0.25, 0.5));
    moves.explainStrays(isLarge ? side / 2 : side, round, stage.part(0.5, 0.65));
    if (!isOpening) moves.refit(stage.part(0.65, 0.8));
    moves.placeSteps(round, stage.part(0.8, 1));
    convergence.energy = pixels.energy();
    convergence.trace.push_back(convergence.energy.total());
    if (before - convergence.energy.total() <= leastProgress * before) convergence.stop = Stop::Converged;
    before = convergence.energy.total();
  }
  return {{pixels.labels(), pixels.planes(), noise}, convergence};
}

}  // namespace

StereoResult expandPlanes(const Pair& pair, const DisparityMaps& maps, DisparityRange range,
                          const StereoOptions& options, Team& team, Progress progress) {
  const auto [map, convergence] = solve(pair, maps, range, options, team, progress);
  DisparityMap disparity =
      withStepsOnEdges(render(map.labels.data, map.planes, pair.left.bounds(), range), pair.left, team);
  Bytes occluded = occlusionsOf(disparity, pair);
  return {std::move(disparity), std::move(occluded), range, convergence};
}

}  // namespace histocut::detail::matching
