// The wasm compiles this file for size.
#include "histocut/published/published.hpp"

namespace histocut::detail {

CutoutResult oneCut(const ImageView& image, const CheckedInput& input, const CutoutOptions& options,
                    Team& team, const Progress& progress) {
  const ConstrainedEnergy problem(image, input, CutoutMethod::OneCut, options);
  GridCut graph = problem.buildGraph(problem.energy().histogramWeight());
  CutoutResult result;
  result.mask = problem.wholeMask(graph.solve(problem.dataGains(), problem.marks(), team, progress));
  result.energy = problem.energy().evaluate(result.mask);
  result.trace = {result.energy.total()};
  result.stop = Stop::Exact;
  return result;
}

}  // namespace histocut::detail
