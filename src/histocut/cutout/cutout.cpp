#include "histocut/cutout/cutout.hpp"

#include "histocut/cutout/automatic.hpp"
#include "histocut/cutout/published.hpp"
#include "histocut/cutout/score.hpp"

namespace histocut {
namespace {

CutoutResult solve(const ImageView& image, const Evidence& evidence, const CutoutOptions& options,
                   const Progress& progress) {
  Team team(options.threads);
  if (options.method != CutoutMethod::Auto) return publishedCut(image, evidence, options, progress);
  const Pyramid pyramid(image, team);
  return automaticCut(pyramid, Score(pyramid, options), evidence, options, team, progress);
}

}  // namespace

int64_t maxCutoutPixels(CutoutMethod method) {
  return method == CutoutMethod::Auto ? 200'000'000 : 25'000'000;
}

CutoutResult cutout(const ImageView& image, const CutoutOptions& options) {
  const Evidence evidence = readEvidence(image, options);
  requireEnough(evidence, options.method);
  const Progress progress(options.onProgress);
  progress.report(0);
  CutoutResult result = solve(image, evidence, options, progress.part(0, 0.99));
  progress.report(1);
  return result;
}

Energy evaluateEnergy(const ImageView& image, const MaskView& mask, const CutoutOptions& options) {
  const Evidence evidence = readEvidence(image, options);
  requireMask(mask, image);
  Team team(options.threads);
  if (options.method == CutoutMethod::Auto) return Score(Pyramid(image, team), options).of(mask);
  return publishedEnergy(image, mask, evidence, options);
}

}  // namespace histocut
