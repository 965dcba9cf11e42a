#include <array>

#include "bridge/bridge.hpp"
#include "histocut/energy/minimize.hpp"
#include "histocut/flow/min_cut.hpp"

namespace histocut::wasm {
namespace {

/// An array that may be absent, which is not the same as empty.
template <typename T>
class OptionalArray {
 public:
  explicit OptionalArray(const Request& request) : given_(request), values_(request.array<T>()) {}
  operator std::optional<std::span<const T>>() const {
    return given_ ? std::optional(std::span<const T>(values_)) : std::nullopt;
  }

 private:
  bool given_;
  std::vector<T> values_;
};

Reply limits(const Request&, const ProgressCallback&) {
  return Reply()
      .set("nodes", maxCutNodes)
      .set("edges", maxCutEdges)
      .set("sites", maxSites)
      .set("unary", maxUnaryCosts);
}

Reply cut(const Request& request, const ProgressCallback& onProgress) {
  const Cut result = minCut(
      {request["source"].array<double>(), request["sink"].array<double>(), request["edges"].array<uint32_t>(),
       request["capacity"].array<double>(), OptionalArray<double>(request["reverseCapacity"])},
      onProgress);
  return Reply().set("flow", result.flow).set("side", result.side);
}

Reply label(const Request& request, const ProgressCallback& onProgress) {
  const auto unary = request["unary"].array<double>();
  const OptionalArray<uint32_t> edges(request["edges"]);
  const OptionalArray<double> weights(request["weights"]);
  const OptionalArray<double> labelCosts(request["labelCosts"]);
  EnergyModel model{.labelCount = request["labelCount"].as<int>(),
                    .unary = unary,
                    .edges = edges,
                    .weights = weights,
                    .labelCosts = labelCosts};
  if (const Request grid = request["grid"]) {
    GridShape shape{grid["width"].as<int>(), grid["height"].as<int>()};
    grid["connectivity"].readInto(shape.connectivity);
    model.grid = shape;
  }
  std::vector<double> table;
  if (const Request pairwise = request["pairwise"]; pairwise["type"]) {
    LabelDistance distance;
    pairwise["type"].readInto(distance.type, {"potts", "linear", "quadratic"});
    pairwise["weight"].readInto(distance.weight);
    pairwise["truncate"].readInto(distance.truncate);
    model.pairwise = distance;
  } else {
    table = pairwise.array<double>();
    model.pairwise = table;
  }
  std::vector<uint32_t> bins;
  if (const Request histogram = request["histogram"]) {
    bins = histogram["bins"].array<uint32_t>();
    HistogramTerm term{bins};
    histogram["weight"].readInto(term.weight);
    model.histogram = term;
  }

  static constexpr std::array methods{"auto", "expansion", "swap", "exact"};
  const OptionalArray<uint32_t> initial(request["initial"]);
  MinimizeOptions options{.initial = initial, .onProgress = onProgress};
  request["method"].readInto(options.method, {methods[0], methods[1], methods[2], methods[3]});
  request["maxIterations"].readInto(options.maxIterations);
  const MinimizeResult result = minimize(model, options);
  return Reply(result)
      .set("labels", result.labels)
      .set("method", methods[static_cast<size_t>(result.method)]);
}

}  // namespace

EMSCRIPTEN_BINDINGS(solvers) {
  expose<limits>("solversLimits");
  expose<cut>("minCut");
  expose<label>("minimize");
}

}  // namespace histocut::wasm
