#pragma once

#include "histocut/problem/options.hpp"

namespace histocut::detail::region {

/// The weights of the energy in region/energy.hpp, in units of the network's log-odds. `npm run tune` finds
/// those of the first group.
struct Weights {
  float sureObject = 8;         ///< The cue's log-odds are clipped to this above,
  float sureBackground = 3.4F;  ///< and to minus this below.
  float detail = 1.1F;      ///< The weight of a pixel's colour log-likelihood ratio, less its mean nearby.
  float local = 0.6F;       ///< The weight of each cell's histogram term.
  float borrowed = 56;      ///< The pixels that each side of a cell borrows from the view's histograms.
  float boundary = 3.5F;    ///< The cost of one pixel of boundary in flat colour.
  float edgeFloor = 0.03F;  ///< The share of that cost that is left along the strongest edge.
  float edgeSpread = 5;     ///< The squared contrast, over its mean, at which the rest falls to 1 / e.

  float data = 1;
  float exactPrior = 3;  ///< Of the log-odds of a prior that counts pixel by pixel.
  int paletteSize = 61;
  int connectivity = 8;
  bool contrast = true;
  int maxIterations = 200;

  /// These weights, scaled as the user's options say.
  Weights with(const CutoutOptions& options) const {
    constexpr double usualSmoothness = 20;
    Weights scaled = *this;
    scaled.boundary *= static_cast<float>(options.smoothness.value_or(usualSmoothness) / usualSmoothness);
    scaled.detail *= static_cast<float>(options.histogramWeight.value_or(1));
    scaled.local *= static_cast<float>(options.histogramWeight.value_or(1));
    scaled.data = static_cast<float>(options.dataWeight);
    if (options.bins) scaled.paletteSize = 4 * *options.bins - 3;
    scaled.connectivity = options.connectivity;
    scaled.contrast = options.contrast;
    scaled.maxIterations = options.maxIterations;
    return scaled;
  }
};

}  // namespace histocut::detail::region
