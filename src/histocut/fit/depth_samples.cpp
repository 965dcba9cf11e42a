#include "histocut/fit/depth_samples.hpp"

#include "histocut/core/math.hpp"

namespace histocut::detail {

double slopeVariance(const InverseDepthPlane& plane, const PlaneMoments& moments, const Sampling& sampling) {
  const double slopeSquared = (plane.a * plane.a + plane.b * plane.b) * moments.weight / moments.count;
  const double blur = sampling.correlation * sampling.correlation;
  return 1 + std::min(0.5 * slopeSquared, 6.0) * blur;
}

std::optional<PlaneModel> PlaneModel::fit(const PlaneMoments& moments, const Sampling& sampling) {
  const std::optional<InverseDepthPlane> plane = moments.fit();
  if (!plane) return std::nullopt;
  // Sensors warp a plane the more, the larger it is.
  const double most = std::sqrt(slopeVariance(*plane, moments, sampling)) *
                      (1 + std::sqrt(moments.count * sampling.area) / 200);
  // The sites of a label are those that fit it, which hides some of the scatter.
  const double scatter = std::clamp(1.1 * std::sqrt(moments.meanSquare(*plane)), 1.0, most);
  return PlaneModel{*plane,
                    moments,
                    static_cast<float>(plane->a),
                    static_cast<float>(plane->b),
                    static_cast<float>(plane->c),
                    static_cast<float>(1 / scatter),
                    scatter > 1 ? static_cast<float>(portableLog(scatter)) : 0};
}

Plane<DepthSample> sampleDepth(const PlaneView<float>& inverseDepth, const DepthNoise& noise, int stride) {
  Plane<DepthSample> samples(divideUp(inverseDepth.width, stride), divideUp(inverseDepth.height, stride));
  const auto sampleAt = [&inverseDepth, noise](int x, int y) {
    const float w = inverseDepth(x, y);
    return DepthSample{static_cast<float>(x), static_cast<float>(y), w, w > 0 ? 1 / noise.deviation(w) : 0};
  };
  for (int row = 0; row < samples.height; ++row) {
    DepthSample* const out = samples.row(row);
    if (stride == 1) {
      for (int x = 0; x < samples.width; ++x) out[x] = sampleAt(x, row);
      continue;
    }
    for (int column = 0; column < samples.width; ++column) {
      const Rect cell = Rect{0, 0, stride, stride}
                            .shifted(column * stride, row * stride)
                            .intersection(inverseDepth.bounds());
      out[column] = sampleAt((cell.left + cell.right) / 2, (cell.top + cell.bottom) / 2);
      for (int y = cell.top; y < cell.bottom && out[column].missing(); ++y) {
        for (int x = cell.left; x < cell.right && out[column].missing(); ++x) {
          if (inverseDepth(x, y) > 0) out[column] = sampleAt(x, y);
        }
      }
    }
  }
  return samples;
}

}  // namespace histocut::detail
