#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "histocut/core/convergence.hpp"
#include "histocut/core/image.hpp"
#include "histocut/core/plane.hpp"
#include "histocut/core/progress.hpp"
#include "histocut/geometry/back_projection.hpp"

namespace histocut {

inline constexpr int64_t maxDepthPixels = 16'000'000;

/// Weights are in nats. A pixel on its plane costs about 0.5.
struct PlaneOptions {
  CameraOptions camera{};
  /// Registered with the depth, and of its shape at any size. It adds the histogram term.
  std::optional<ImageView> color{};
  std::optional<double>
      noise{};  ///< The deviation of depth in metres, at the median depth. Default: estimated.
  /// For each pair of adjacent pixels with different labels. Default: 1.2 to 3.7, from the noise.
  std::optional<double> smoothness{};
  double outlierCost = 4;             ///< For each measured pixel on no plane.
  std::optional<double> labelCost{};  ///< For each plane. Default: from the frame's size and noise.
  double histogramWeight = 0.1;
  int bins = 8;  ///< For each channel.
  int maxIterations = 10;
  uint32_t seed = 0;
  ProgressCallback onProgress{};
};

/// normal · p + offset = 0, in metres, with the unit normal towards the camera.
struct FittedPlane {
  Vector3 normal;
  double offset = 0;
  int pixels = 0;
  double rms = 0;  ///< Of its points' distances from it.
};

struct PlanesResult : Convergence {
  Plane<uint16_t> labels;           ///< 0 for an outlier or missing depth; k for planes[k − 1].
  Plane<uint32_t> regions;          ///< The connected pieces of the planes, from 1; 0 where `labels` is.
  std::vector<FittedPlane> planes;  ///< Largest first.
  Intrinsics intrinsics;            ///< As used, defaults included.
  double noise = 0;                 ///< As in the options.
};

/// Finds the planes in a depth image, and how many there are, by minimising Nilsson 2015, 2.37.
PlanesResult fitPlanes(const DepthView& depth, const PlaneOptions& options = {});

}  // namespace histocut
