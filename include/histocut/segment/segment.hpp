#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "histocut/problem/options.hpp"

namespace histocut {

inline constexpr int64_t maxSegmentPixels = 120'000'000;
inline constexpr int maxSegmentBoxes = 1000;

/// Holds one object. Several boxes may have one label, from 1 to 255.
struct LabelledBox {
  int label = 0;
  Box box;
};

/// The weights mean what they do for the default method of `cutout`.
struct SegmentOptions {
  std::span<const uint8_t> marks{};  ///< One a pixel, or empty: 0 unmarked, or a label from 1 to 255.
  std::vector<Stroke> strokes{};     ///< Painted over `marks`, in order.
  std::vector<LabelledBox> boxes{};
  /// The label of the pixels that belong to no object. By default it is 0 if there are boxes, and otherwise
  /// the label whose marks lie nearest to most of the image's border, and not on its main subject.
  std::optional<int> background{};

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
  Plane<uint8_t> labels;  ///< The values of the marks and the boxes.
  int background = 0;     ///< The label of the pixels that belong to no object.
};

/// Gives every pixel to one object or to the background. An object lies in its box, or else covers only
/// regions that touch its marks.
SegmentResult segment(const ImageView& image, const SegmentOptions& options);

}  // namespace histocut
