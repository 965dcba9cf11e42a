#pragma once

#include "histocut/problem/options.hpp"

namespace histocut::region {

/// The weights of the energy in region/energy.hpp, in units of the network's log-odds. `npm run tune` finds
/// those of the first group.
struct Weights {
  float sureObject = 8;         ///< The cue's log-odds count up to this for the object,
  float sureBackground = 1.7F;  ///< and up to this against it.
  float detail = 1.1F;          ///< Of colours that are finer than the network sees.
  float local = 0.6F;           ///< Of the cells' histograms.
  float borrowed = 40;          ///< How many pixels of each cell the view's histograms count for.
  float boundary = 4.2F;        ///< Of a pixel's length of boundary in flat colour,
  float edgeFloor = 0.03F;      ///< and the share of that left along the strongest edge.
  float edgeSpread = 5;         ///< The squared contrast, over its mean, at which the rest falls to 1 / e.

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

}  // namespace histocut::region
