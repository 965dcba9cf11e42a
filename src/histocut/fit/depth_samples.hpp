#pragma once

#include <algorithm>
#include <cmath>
#include <optional>
#include <span>
#include <vector>

#include "histocut/energy/costs.hpp"
#include "histocut/fit/depth_noise.hpp"
#include "histocut/fit/weights.hpp"
#include "histocut/geometry/plane_moments.hpp"

namespace histocut::detail {

struct DepthSample {
  float x = 0;
  float y = 0;
  float w = 0;          ///< Inverse depth; 0 if missing.
  float precision = 0;  ///< 1 / the deviation of w.

  bool missing() const { return w == 0; }
  void addTo(PlaneMoments& moments) const { moments.add(x, y, w, double{precision} * precision); }
};

/// What judging a plane needs to know about its samples.
struct Sampling {
  Intrinsics camera;
  double area;         ///< That each stands for, in pixels of a frame of 0.3 megapixels.
  double correlation;  ///< As in DepthNoise.
};

/// The variance to expect on a plane, in units of the frame's. It is higher on a steep one, because a pixel's
/// position is uncertain too.
double slopeVariance(const InverseDepthPlane& plane, const PlaneMoments& moments, const Sampling& sampling);

/// A plane with the scatter of its own pixels, which on a large or steep one is more than the frame's noise.
struct PlaneModel {
  InverseDepthPlane plane;
  PlaneMoments moments;  ///< Of the samples that it was fitted to.
  float a = 0;
  float b = 0;
  float c = 0;
  float inverseScatter = 1;
  float logScatter = 0;

  /// Nothing if the samples lie on one line.
  static std::optional<PlaneModel> fit(const PlaneMoments& moments, const Sampling& sampling);

  /// The negative log-likelihood, with Huber's tails.
  Cost cost(const DepthSample& sample) const {
    constexpr float knee = 1.5F;
    constexpr float most = 4000;
    const float residual =
        std::abs(a * sample.x + b * sample.y + c - sample.w) * sample.precision * inverseScatter;
    const float inner = std::min(residual, knee);
    const float nats = inner * (residual - inner / 2) + logScatter;
    return static_cast<Cost>(float{costScale} * (nats < most && !sample.missing() ? nats : most));
  }
};

/// One sample from each stride × stride cell of a frame: a measured one, if there is any.
Plane<DepthSample> sampleDepth(const PlaneView<float>& inverseDepth, const DepthNoise& noise, int stride);

}  // namespace histocut::detail
