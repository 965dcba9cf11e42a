#pragma once

#include <cstdint>
#include <span>

#include "histocut/core/image.hpp"
#include "histocut/core/plane.hpp"
#include "histocut/core/progress.hpp"
#include "histocut/geometry/homography.hpp"

namespace histocut::detail {

struct LabelledMatches {
  std::span<const Homography> homographies;  ///< With z > 0 on their own side of the horizon.
  std::span<const Match> matches;
  std::span<const uint16_t> labels;
};

/// Gives each pixel of `left` the homography that takes it to the same colour in `right`, or 0 if none does
/// (Nilsson 2015, 2.2.4). Large views are labelled at a reduced size.
Plane<uint16_t> labelPixels(const ImageView& left, const ImageView& right, const LabelledMatches& fit,
                            double histogramWeight, int bins, Progress progress);

}  // namespace histocut::detail
