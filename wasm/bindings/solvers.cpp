#include <algorithm>
#include <array>
#include <memory>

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
      .set("gridNodes", maxGridNodes)
      .set("sites", maxSites)
      .set("unary", maxUnaryCosts);
}

GridShape shapeOf(const Request& grid) {
  GridShape shape{grid["width"].as<int>(), grid["height"].as<int>()};
  grid["connectivity"].readInto(shape.connectivity);
  grid["depth"].readInto(shape.depth);
  return shape;
}

/// The arrays of a grid with up to this many nodes are copied whole, so that any thread can read them. Those
/// of a larger one stay in JavaScript's memory, and leave the wasm's to the solver.
constexpr int mostCopiedNodes = 9'000'000;

/// Copying values as they are is several times as fast as JavaScript's conversion.
template <typename T>
Numbers numbersIn(const Request& array, bool isCopied) {
  const size_t length = array.length();
  if (!isCopied) {
    return {length, [array, part = std::vector<T>()](size_t first, std::span<double> values) mutable {
              part.resize(values.size());
              array.readPart(first, std::span(part));
              std::ranges::copy(part, values.begin());
            }};
  }
  const std::shared_ptr<T[]> copy(new T[length]);
  array.readPart(0, std::span(copy.get(), length));
  const auto read = [copy](size_t first, std::span<double> values) {
    std::copy_n(copy.get() + first, values.size(), values.data());
  };
  return {length, read, true};
}

/// From one number, or from a typed array.
Numbers numbersOf(const Request& request, bool isCopied) {
  if (!request["length"]) return request.as<double>();
  if (request.holds<int32_t>()) return numbersIn<int32_t>(request, isCopied);
  const bool fitsFloats = request.holds<float>() || request["BYTES_PER_ELEMENT"].as<int>() < 4;
  return fitsFloats ? numbersIn<float>(request, isCopied) : numbersIn<double>(request, isCopied);
}

Cut cutOfGrid(const Request& request, const ProgressCallback& onProgress) {
  const GridShape shape = shapeOf(request["grid"]);
  shape.check(maxGridNodes);
  const auto numbers = [&](const char* name) {
    return numbersOf(request[name], shape.nodeCount() <= mostCopiedNodes);
  };
  GridGraph graph{shape, numbers("source"), numbers("sink"), numbers("capacity")};
  if (request["reverseCapacity"]) graph.reverseCapacity = numbers("reverseCapacity");
  return minCut(graph, onProgress);
}

Cut cutOfList(const Request& request, const ProgressCallback& onProgress) {
  return minCut(
      {request["source"].array<double>(), request["sink"].array<double>(), request["edges"].array<uint32_t>(),
       request["capacity"].array<double>(), OptionalArray<double>(request["reverseCapacity"])},
      onProgress);
}

Reply cut(const Request& request, const ProgressCallback& onProgress) {
  const Cut result = request["grid"] ? cutOfGrid(request, onProgress) : cutOfList(request, onProgress);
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
  if (const Request grid = request["grid"]) model.grid = shapeOf(grid);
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
