#include "histocut/cutout/automatic.hpp"

#include <cmath>

#include "histocut/image/changes.hpp"
#include "histocut/image/contrast.hpp"
#include "histocut/region/minimise.hpp"

namespace histocut {

using namespace region;

namespace {

/// The most confidence that a mask deserves. It is low if the cut has left the cue, or if the outline has far
/// less contrast than the view has everywhere, as when the network imagines an object in a blank picture.
double support(const Pyramid& pyramid, const View& odds, const Mask& whole) {
  const Window view = windowOn(odds.area, coarsestLevel(odds.area));
  const Mask mask = sampleCentres(whole, view);
  const Pixels pixels = pyramid.read(view);
  double squares = 0;
  double crossings = 0;
  forEachCrossing(mask, [&](int x, int y, int dx, int dy) {
    const uint32_t a = pixels(x, y);
    const uint32_t b = pixels(x + dx, y + dy);
    squares += (a & b) == transparent ? 1e6 : squaredDistance(a, b);
    ++crossings;
  });
  const double contrast = squares / (crossings + 1) / (meanSquaredDifference(pixels, 4) + 1);
  return std::min(2 * contrast,
                  agreement(toProbabilities(mask), toProbabilities(above(odds.over(view, ruledOut)))));
}

}  // namespace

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
  // The network is too sure of itself. The power 2.5 fits the IoU best on photos that it was not trained on.
  const double sureness = std::min(cue.confidence, support(pyramid, cue.odds, result.mask));
  result.confidence = sureness * sureness * std::sqrt(sureness);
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
