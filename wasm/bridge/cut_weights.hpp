#pragma once

#include "bridge/bridge.hpp"

namespace histocut::wasm {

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
