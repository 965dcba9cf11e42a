#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "histocut/core/convergence.hpp"
#include "histocut/core/image.hpp"
#include "histocut/core/plane.hpp"
#include "histocut/core/progress.hpp"
#include "histocut/geometry/homography.hpp"

/// Disparity from a rectified pair: x_left − x_right for each pixel of the left view.
namespace histocut {

enum class StereoMethod {
  Sgm,        ///< Semi-global matching: the fastest.
  Expansion,  ///< The energy of Nilsson 2015 (3.2), over whole disparities.
  Slanted,    ///< A plane for each superpixel and a label for each boundary (Yamaguchi et al. 2012).
  Auto,       ///< Graph-cut moves over slanted planes, pixel by pixel: the most accurate.
};

inline constexpr int64_t maxStereoPixels = 16'000'000;

/// The limit on the width times the number of disparities, which is what a row of costs takes.
inline constexpr int64_t maxStereoRowCosts = 8'000'000;

/// An option that the method does not have is an error.
struct StereoOptions {
  StereoMethod method = StereoMethod::Auto;

  /// The range is inclusive and may be negative. An end that is left out is estimated from the pair.
  std::optional<int> minDisparity{};
  std::optional<int> maxDisparity{};

  std::optional<double> smoothness{};  ///< Expansion: λ, 3. The others: a factor on their own weights, 1.
  std::optional<double> dataWeight{};  ///< Expansion: μ, 8. Slanted: the match term's weight, 1.
  std::optional<int> maxIterations{};  ///< Not for Sgm.

  // Expansion only.
  std::optional<double> histogramWeight{};  ///< 1, which is the thesis's E1; 0 is its E2.
  std::optional<int> bins{};                ///< For each colour channel: 16.
  std::optional<int> truncation{};          ///< The step in disparity past which the cost stays the same: 2.

  // Slanted only.
  std::optional<std::span<const float>> initialDisparity{};  ///< One a pixel; not finite where unknown.
  std::optional<int> segmentSize{};                          ///< A superpixel's side, in pixels.
  std::optional<bool> frontoParallel{};                      ///< Whether every plane has a = b = 0.
  std::optional<double> colorWeight{};                       ///< 1.
  std::optional<double> junctionWeight{};                    ///< 1.

  std::optional<int> threads{};  ///< By default one for each core, up to 8. It never changes the result.
  ProgressCallback onProgress{};
};

/// Inclusive.
struct DisparityRange {
  int min = 0;
  int max = 0;

  int count() const { return max - min + 1; }

  /// The range that covers this one in a pair of half the size.
  DisparityRange halved() const { return {min >> 1, (max + 1) >> 1}; }
};

/// d = a x + b y + c, where pixel centres are integers.
struct DisparityPlane {
  float a = 0;
  float b = 0;
  float c = 0;

  float at(float x, float y) const { return a * x + (b * y + c); }
};

enum class BoundaryType { Coplanar, Hinge, Occlusion };

struct SegmentBoundary {
  std::array<int, 2> segments;  ///< In an occlusion, the first is in front.
  BoundaryType type;
};

/// What sparse matches showed about a pair.
struct PairReport {
  int matches = 0;          ///< How many. With none, as on a flat or repetitive pair, the rest is unchecked.
  bool swapped = false;     ///< Whether the right view seems to have been given first.
  double misalignment = 0;  ///< The rows by which `correction` moves the right view; 0 if it does not.
  Homography correction{};  ///< From the right view's pixels to the ones that the disparities refer to.
};

struct StereoResult {
  Plane<float> disparity;                    ///< Finite everywhere, and within `range`.
  Plane<uint8_t> occluded;                   ///< 1 where the value was inferred and not matched.
  DisparityRange range;                      ///< What was searched.
  std::optional<Convergence> convergence{};  ///< Not for Sgm.

  // Slanted only.
  Plane<uint32_t> segments{};
  std::vector<DisparityPlane> planes{};
  std::vector<SegmentBoundary> boundaries{};

  PairReport pair{};
};

/// A right view that is shifted, rolled or zoomed a little is corrected. Rejects views of different sizes,
/// views of different scenes, views that need `rectify`, and views that are swapped if the given range cannot
/// hold their disparities. Transparent pixels and black borders are not matched.
StereoResult stereo(const ImageView& left, const ImageView& right, const StereoOptions& options = {});

}  // namespace histocut
