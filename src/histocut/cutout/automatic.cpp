#include "histocut/cutout/automatic.hpp"

#include "histocut/region/minimise.hpp"

namespace histocut {

using namespace region;

CutoutResult automaticCut(const Pyramid& pyramid, const Evidence& evidence, const CutoutOptions& options,
                          Team& team, const Progress& progress) {
  const LabelMarks marks(evidence.marks);
  const Hints hints{pyramid, marks, objectMark, evidence.box, evidence.prior};
  const Cue cue = locate(hints, team, progress.part(0, 0.3));
  Region found = minimise(RegionEnergy(pyramid, cue, Weights().with(options)), hints, nullptr, team,
                          progress.part(0.3, 1));

  CutoutResult result;
  if (found.area == pyramid.bounds()) {
    result.mask = std::move(found.mask);
  } else {
    result.mask = Mask(pyramid.bounds().width(), pyramid.bounds().height());
    result.mask.paste(found.mask, found.area.left, found.area.top);
  }
  // A cut that has left the cue is no surer than their overlap.
  const int level = coarsestLevel(cue.odds.area);
  const Window view{level, atLevel(cue.odds.area, level)};
  const double kept = agreement(toProbabilities(sampleCentres(result.mask, view)),
                                toProbabilities(above(cue.odds.over(view, ruledOut))));
  result.confidence = std::min(cue.confidence, kept);
  static_cast<Convergence&>(result) = std::move(found);
  return result;
}

Energy automaticEnergy(const Pyramid& pyramid, const MaskView& mask, const Evidence& evidence,
                       const CutoutOptions& options, Team& team) {
  if (boundsOf(mask).empty()) return noEnergy;
  const LabelMarks marks(evidence.marks);
  const Cue cue = locate({pyramid, marks, objectMark, evidence.box, evidence.prior}, team, {});
  const RegionEnergy energy(pyramid, cue, Weights().with(options));
  return EnergyByCell(energy, pyramid.bounds()).update(mask, nullptr, team);
}

}  // namespace histocut
