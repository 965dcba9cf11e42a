#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "histocut/core/convergence.hpp"
#include "histocut/core/image.hpp"
#include "histocut/core/plane.hpp"
#include "histocut/core/progress.hpp"
#include "histocut/geometry/homography.hpp"

namespace histocut {

inline constexpr int maxMatches = 100'000;
inline constexpr int64_t maxViewPixels = 50'000'000;

/// Weights are in nats.
struct HomographyOptions {
  /// Views 1 and 2. With both, each pixel of `left` is labelled too.
  std::optional<ImageView> left{};
  std::optional<ImageView> right{};
  /// The least deviation of a right match's coordinates, in pixels. Each homography finds its own, from this
  /// to three times as much. Default: from the extent of the matches.
  std::optional<double> noise{};
  double smoothness = 1;              ///< For each pair of neighbouring matches on different homographies.
  double outlierCost = 11;            ///< For each match on none.
  std::optional<double> labelCost{};  ///< For each homography. Default: from the number of matches.
  double histogramWeight = 0.05;      ///< In the labelling of pixels.
  int bins = 8;                       ///< For each channel.
  int maxIterations = 20;
  uint32_t seed = 0;
  ProgressCallback onProgress{};
};

/// The energy is that of the distinct matches' labels.
struct HomographiesResult : Convergence {
  std::vector<uint16_t> labels;  ///< For each match: 0 for an outlier, k for homographies[k − 1].
  /// From view 1 to view 2, most matches first, scaled so that the last entry is 1 unless it is 0.
  std::vector<Homography> homographies;
  Plane<uint16_t> pixelLabels;  ///< For each pixel of `left`, numbered as `labels`. Empty without the views.
};

/// Finds the homographies between two views, and how many there are. `matches` holds x1 y1 x2 y2 for each.
HomographiesResult fitHomographies(std::span<const double> matches, const HomographyOptions& options = {});

}  // namespace histocut
