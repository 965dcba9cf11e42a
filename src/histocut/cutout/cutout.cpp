// The wasm compiles this file for size.
#include "histocut/cutout/cutout.hpp"

#include "histocut/cutout/automatic.hpp"
#include "histocut/image/runs.hpp"
#include "histocut/published/published.hpp"

namespace histocut {

using namespace detail;

namespace {

CutoutResult solve(const ImageView& image, const CheckedInput& input, const CutoutOptions& options,
                   const Progress& progress) {
  Team team(options.threads);
  if (options.method != CutoutMethod::Auto) return publishedCut(image, input, options, team, progress);
  return automaticCut(Pyramid(image, team), input, options, team, progress);
}

}  // namespace

CutoutResult cutout(const ImageView& image, const CutoutOptions& options) {
  const CheckedInput input = checkInput(image, options);
  requireEnough(input, options.method);
  const Progress progress(options.onProgress);
  progress.report(0);
  CutoutResult result = solve(image, input, options, progress.part(0, 0.99));
  result.bounds = boundsOf(result.mask);
  progress.report(1);
  return result;
}

Energy evaluateEnergy(const ImageView& image, const MaskView& mask, const CutoutOptions& options) {
  const CheckedInput input = checkInput(image, options);
  requireMask(mask, image);
  Team team(options.threads);
  if (options.method == CutoutMethod::Auto)
    return automaticEnergy(Pyramid(image, team), mask, input, options, team);
  return publishedEnergy(image, mask, input, options);
}

}  // namespace histocut
