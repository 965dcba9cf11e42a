#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "histocut/core/convergence.hpp"
#include "histocut/core/image.hpp"
#include "histocut/core/progress.hpp"
#include "histocut/image/strokes.hpp"

namespace histocut {

inline constexpr int64_t maxSegmentPixels = 100'000'000;

/// The weights mean what they do for the default method of `cutout`.
struct SegmentOptions {
  std::span<const uint8_t> marks{};  ///< One a pixel, or empty: 0 unmarked, or a label from 1 to 255.
  std::vector<Stroke> strokes{};     ///< Painted over `marks`, in order.

  std::optional<double> smoothness{};
  std::optional<double> histogramWeight{};
  double dataWeight = 1;
  std::optional<int> bins{};
  int connectivity = 8;
  bool contrast = true;
  int maxIterations = 200;

  std::optional<int> threads{};  ///< By default one for each core, up to 8. It never changes the result.
  ProgressCallback onProgress{};
};

struct SegmentResult : Convergence {
  Plane<uint8_t> labels;  ///< The marks' own values.
};

/// Gives every pixel one of the labels that are marked. The label whose marks lie nearest to most of the
/// image's border is taken as the background. Each other label covers only regions that touch its marks.
SegmentResult segment(const ImageView& image, const SegmentOptions& options);

}  // namespace histocut
