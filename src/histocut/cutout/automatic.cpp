// The wasm compiles this file for size.
#include "histocut/cutout/automatic.hpp"

#include <algorithm>

#include "histocut/image/changes.hpp"
#include "histocut/image/contrast.hpp"
#include "histocut/region/minimise.hpp"

namespace histocut::detail {

using namespace region;

namespace {

/// The most confidence that a mask deserves. It is low if the cut has left the cue, or if the outline has far
/// less contrast than the view has everywhere, as when the network imagines an object in a blank picture.
double confidenceCeiling(const Pyramid& pyramid, const ScaledMap& logOdds, const Mask& whole) {
  const Window window = windowOn(logOdds.area, coarsestLevel(logOdds.area));
  const Mask mask = sampleCentres(whole, window);
  const Pixels pixels = pyramid.read(window);
  constexpr double contrastAtTransparency = 1e6;
  double squares = 0;
  double crossings = 0;
  forEachCrossing(mask, [&](int x, int y, int dx, int dy) {
    const uint32_t a = pixels(x, y);
    const uint32_t b = pixels(x + dx, y + dy);
    squares += (a & b) == transparent ? contrastAtTransparency : squaredDistance(a, b);
    ++crossings;
  });
  const double contrast = squares / (crossings + 1) / (meanSquaredDifference(pixels, 4) + 1);
  return std::min(2 * contrast, softIou(indicator(mask), indicator(above(logOdds.over(window, ruledOut)))));
}

}  // namespace

CutoutResult automaticCut(const Pyramid& pyramid, const CheckedInput& input, const CutoutOptions& options,
                          Team& team, const Progress& progress) {
  const LabelMarks marks(input.marks);
  const Hints hints{pyramid, marks, objectMark, input.box, input.prior};
  const Cue cue = findCue(hints, team, progress.part(0, 0.3));
  Region found = cutAroundCue(RegionEnergy(pyramid, cue, Weights().with(options)), hints, nullptr, team,
                              progress.part(0.3, 1));

  CutoutResult result;
  if (found.area == pyramid.bounds()) {
    result.mask = std::move(found.mask);
  } else {
    result.mask = Mask(pyramid.bounds().width(), pyramid.bounds().height());
    result.mask.paste(found.mask, found.area.left, found.area.top);
  }
  // The network is too sure of itself. The square fits the IoU best on photos that it was not trained on.
  const double sureness = std::min(cue.confidence, confidenceCeiling(pyramid, cue.logOdds, result.mask));
  result.confidence = sureness * sureness;
  static_cast<Convergence&>(result) = std::move(found);
  return result;
}

Energy automaticEnergy(const Pyramid& pyramid, const MaskView& mask, const CheckedInput& input,
                       const CutoutOptions& options, Team& team) {
  if (boundsOf(mask).empty()) return noEnergy;
  const LabelMarks marks(input.marks);
  const Cue cue = findCue({pyramid, marks, objectMark, input.box, input.prior}, team, {});
  const RegionEnergy energy(pyramid, cue, Weights().with(options));
  return EnergyByCell(energy, pyramid.bounds()).update(mask, nullptr, team);
}

}  // namespace histocut::detail
