// The wasm compiles this file for size.
#include "histocut/region/minimise.hpp"

#include <bit>
#include <utility>

#include "histocut/region/level_cut.hpp"

#include "histocut/image/marks.hpp"

namespace histocut::detail::region {
namespace {

/// The area with a rim, grown to whole cells and to whole pixels of the level.
Rect aligned(const Rect& area, int level, const Rect& image) {
  const int bits = std::max(level, std::countr_zero(unsigned{cellSize}));
  return magnified(atLevel(area.grown(1).intersection(image), bits), bits).intersection(image);
}

/// The share of progress for one level: each costs twice the one before.
Progress levelShare(const Progress& progress, int level) {
  return progress.part(1.0 / (2 << level), 1.0 / (1 << level));
}

}  // namespace

Region cutCoarseToFine(const RegionEnergy& energy, const Rect& area, Constraints constraints, Team& team,
                       const Progress& progress) {
  // An exact prior has parts that no coarser level could hold.
  const int coarsest = energy.cue().exactPrior ? 0 : coarsestLevel(energy.cue().logOdds.area);
  Region region;
  region.area = aligned(area, coarsest, energy.pyramid().bounds());
  Mask& mask = region.mask;
  for (int level = coarsest;; --level) {
    const Window window = windowOn(region.area, level);
    const Mask coarser = std::exchange(mask, Mask(window.width(), window.height()));
    Plane<uint8_t> marks(window.width(), window.height());
    team.forEachBand(mask.width, mask.height, [&](int top, int bottom) {
      const Window band = window.within({0, top, mask.width, bottom});
      const Plane<uint8_t> fixed = constraints(band);
      Mask start =
          level == coarsest ? above(energy.logOdds(band)) : doubled(coarser, mask.width, bottom - top, top);
      imposeMarks(start, fixed);
      marks.paste(fixed, 0, top);
      mask.paste(start, 0, top);
    });

    LevelCut cut(energy, window, mask, marks, team);
    const bool whole = level == coarsest && !energy.cue().exactPrior;
    const Progress stage = levelShare(progress, level);
    whole ? cut.cutAll() : cut.cutTiles(stage.part(0, 0.8));
    if (level > 0) continue;

    EnergyByCell scores(energy, region.area);
    region.energy = scores.update(mask, nullptr, team);
    region.trace = {region.energy.total()};
    while (!cut.isSettled() && region.iterations() < energy.weights().maxIterations) {
      const Progress round = stage.part(0.8, 1).iteration(region.iterations() - 1, 1);
      round.report(0);
      cut.cutTiles(round);
      region.energy = scores.update(mask, &cut.changedCells(), team);
      region.trace.push_back(region.energy.total());
    }
    region.stop = cut.isSettled() ? Stop::Converged : Stop::MaxIterations;
    return region;
  }
}

Region cutAroundCue(const RegionEnergy& energy, const Hints& hints, const Mask* taken, Team& team,
                    const Progress& progress) {
  const Cue& cue = energy.cue();
  // The coarsest level is chosen for the view, so a graph of all of a far larger box would be huge.
  const Rect& view = cue.logOdds.area;
  std::vector<Rect> limits = cue.allowedAreas.empty() ? std::vector{view} : cue.allowedAreas;
  Rect area = hints.marks.boundsOf(hints.label);
  for (Rect& limit : limits) {
    if (!limit.intersection(view).empty()) limit = limit.intersection(view);
    area = area.hull(limit);
  }
  const auto constraints = [&](const Window& window) {
    Plane<uint8_t> marks = hints.constraints(window);
    markOutside(marks, window, limits);
    if (taken == nullptr) return marks;
    std::ranges::transform(
        marks.data, sampleCentres(*taken, window).data, marks.data.begin(),
        [](uint8_t mark, uint8_t owner) { return mark == unmarked && owner != 0 ? backgroundMark : mark; });
    return marks;
  };
  return cutCoarseToFine(energy, area, constraints, team, progress);
}

Region cutOneOfMany(const Hints& hints, const Cue& cue, const Weights& weights, const Mask* taken, Team& team,
                    const Progress& progress) {
  const RegionEnergy energy(hints.pyramid, cue, weights);
  Region found = cutAroundCue(energy, hints, taken, team, progress);
  if (hints.box) return found;
  const Pieces pieces(found.mask);
  if (pieces.count() <= 1) return found;
  const std::vector<bool> kept =
      pieces.touching(whereMarked(hints.marks.seenBy(hints.label, {0, found.area}), objectMark));
  if (std::ranges::find(kept, false) == kept.end()) return found;
  pieces.paintAllBut(kept, found.mask, 0);
  found.energy = EnergyByCell(energy, found.area).update(found.mask, nullptr, team);
  found.trace.back() = found.energy.total();
  return found;
}

void accumulate(Convergence& all, const Convergence& one) {
  all.trace.resize(std::max(all.trace.size(), one.trace.size()), all.energy.total());
  for (size_t i = 0; i < all.trace.size(); ++i) all.trace[i] += one.trace[std::min(i, one.trace.size() - 1)];
  all.energy = all.energy + one.energy;
  all.trace.back() = all.energy.total();
  if (one.stop == Stop::MaxIterations) all.stop = one.stop;
}

}  // namespace histocut::detail::region
