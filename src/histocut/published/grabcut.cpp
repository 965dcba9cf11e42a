// The wasm compiles this file for size.
#include <algorithm>
#include <numeric>

#include "histocut/core/math.hpp"
#include "histocut/published/published.hpp"

#include "histocut/image/marks.hpp"

namespace histocut::detail {
namespace {

/// Without a floor, a bin that is empty on one side could never move there.
constexpr double probabilityFloor = 1e-6;

/// How many pixels of each bin are taken as object, and how many as background.
struct Histograms {
  std::vector<int32_t> object;
  std::vector<int32_t> background;
};

Histograms histogramsOf(const ColorBins& bins, const Mask& mask) {
  Histograms histograms{bins.countWithin(mask), bins.sizes};
  for (int bin = 0; bin < bins.count(); ++bin) histograms.background[bin] -= histograms.object[bin];
  return histograms;
}

/// Those of the prior's likelier side, or else of the box, or else of the marked pixels alone.
Histograms firstHistograms(const ConstrainedEnergy& problem, const CheckedInput& input) {
  const ColorBins& bins = problem.energy().bins();
  if (!input.box && !input.prior) {
    return {bins.countWithin(whereMarked(input.marks, objectMark)),
            bins.countWithin(whereMarked(input.marks, backgroundMark))};
  }
  Mask start(problem.marks().width, problem.marks().height, 255);
  if (input.prior) {
    std::ranges::transform(problem.dataGains().data, start.data.begin(),
                           [](float gain) { return gain > 0 ? 255 : 0; });
  }
  imposeMarks(start, problem.marks());
  return histogramsOf(bins, problem.wholeMask(start));
}

/// Equation 2.12: each pixel's log-likelihood ratio, added to the data term.
Plane<float> gainsFrom(const ConstrainedEnergy& problem, const Histograms& histograms) {
  const ColorBins& bins = problem.energy().bins();
  const auto total = [](const std::vector<int32_t>& counts) {
    return std::max(1.0, std::accumulate(counts.begin(), counts.end(), 0.0));
  };
  const double object = total(histograms.object);
  const double background = total(histograms.background);
  std::vector<float> gainOfBin(bins.count());
  for (int bin = 0; bin < bins.count(); ++bin) {
    const double ratio = std::max(histograms.object[bin] / object, probabilityFloor) /
                         std::max(histograms.background[bin] / background, probabilityFloor);
    gainOfBin[bin] = static_cast<float>(problem.energy().histogramWeight() * portableLog(ratio));
  }
  Plane<float> gains = problem.dataGains();
  for (int y = 0; y < gains.height; ++y) {
    const uint32_t* binOf = &bins.ofPixel(problem.window().left, problem.window().top + y);
    float* gain = gains.row(y);
    for (int x = 0; x < gains.width; ++x) gain[x] += gainOfBin[binOf[x]];
  }
  return gains;
}

}  // namespace

CutoutResult grabCut(const ImageView& image, const CheckedInput& input, const CutoutOptions& options,
                     Team& team, const Progress& progress) {
  const ConstrainedEnergy problem(image, input, CutoutMethod::GrabCut, options);
  GridCut graph = problem.buildGraph(0);
  Histograms histograms = firstHistograms(problem, input);
  CutoutResult result;
  result.stop = Stop::MaxIterations;
  while (result.iterations() < options.maxIterations) {
    const Progress step = progress.iteration(result.iterations(), 3);
    Mask mask = problem.wholeMask(graph.solve(gainsFrom(problem, histograms), problem.marks(), team, step));
    const Energy energy = problem.energy().evaluate(mask);
    const bool lower = result.trace.empty() || energy.total() < result.energy.total();
    if (lower) {
      result.mask = std::move(mask);
      result.energy = energy;
    }
    result.trace.push_back(result.energy.total());
    step.report(1);
    if (!lower) {
      result.stop = Stop::Converged;
      break;
    }
    histograms = histogramsOf(problem.energy().bins(), result.mask);
  }
  return result;
}

}  // namespace histocut::detail
