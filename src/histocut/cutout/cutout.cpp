#include "histocut/cutout/cutout.hpp"

#include "histocut/cutout/automatic.hpp"
#include "histocut/image/runs.hpp"
#include "histocut/published/published.hpp"

namespace histocut {
namespace {

CutoutResult solve(const ImageView& image, const Evidence& evidence, const CutoutOptions& options,
                   const Progress& progress) {
  Team team(options.threads);
  if (options.method != CutoutMethod::Auto) return publishedCut(image, evidence, options, progress);
  return automaticCut(Pyramid(image, team), evidence, options, team, progress);
}

}  // namespace

CutoutResult cutout(const ImageView& image, const CutoutOptions& options) {
  const Evidence evidence = readEvidence(image, options);
  requireEnough(evidence, options.method);
  const Progress progress(options.onProgress);
  progress.report(0);
  CutoutResult result = solve(image, evidence, options, progress.part(0, 0.99));
  result.bounds = boundsOf(result.mask);
  progress.report(1);
  return result;
}

Energy evaluateEnergy(const ImageView& image, const MaskView& mask, const CutoutOptions& options) {
  const Evidence evidence = readEvidence(image, options);
  requireMask(mask, image);
  Team team(options.threads);
  if (options.method == CutoutMethod::Auto)
    return automaticEnergy(Pyramid(image, team), mask, evidence, options, team);
  return publishedEnergy(image, mask, evidence, options);
}

}  // namespace histocut
