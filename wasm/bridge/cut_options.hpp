#pragma once

#include "bridge/bridge.hpp"
#include "histocut/problem/options.hpp"

namespace histocut::wasm {

inline Box readBox(const Request& box) {
  return {box["x"].as<double>(), box["y"].as<double>(), box["width"].as<double>(),
          box["height"].as<double>()};
}

/// The options that `cutout` and `segment` share.
template <typename Options>
void readCutWeights(const Request& request, Options& options) {
  request["smoothness"].readInto(options.smoothness);
  request["histogramWeight"].readInto(options.histogramWeight);
  request["dataWeight"].readInto(options.dataWeight);
  request["bins"].readInto(options.bins);
  request["connectivity"].readInto(options.connectivity);
  request["contrast"].readInto(options.contrast);
  request["maxIterations"].readInto(options.maxIterations);
}

}  // namespace histocut::wasm
