#include "histocut/fit/depth_samples.hpp"

#include "histocut/core/math.hpp"

namespace histocut {

std::optional<PlaneModel> PlaneModel::fit(const PlaneMoments& moments, double area) {
  const std::optional<InverseDepthPlane> plane = moments.fit();
  if (!plane) return std::nullopt;
  // A pixel's position is uncertain by a fraction of its width, which matters on a steep plane; and sensors
  // warp a plane the more, the larger it is.
  const double slopeSquared = (plane->a * plane->a + plane->b * plane->b) * moments.weight / moments.count;
  const double most =
      std::sqrt(1 + std::min(0.1 * slopeSquared, 8.0)) * (1 + std::sqrt(moments.count * area) / 150);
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

}  // namespace histocut
