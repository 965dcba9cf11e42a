#pragma once

#include <cmath>
#include <vector>

#include "histocut/core/random.hpp"
#include "histocut/stereo/stereo.hpp"

/// Pairs rendered from textured planes, whose disparities are known.
namespace rendered {

using namespace histocut;
using namespace histocut::detail;

struct Surface {
  Rect area;  ///< In the left view.
  DisparityPlane plane;
};

struct Scene {
  Image left;
  Image right;
  Plane<float> truth;
  Plane<int> surface;
  Plane<uint8_t> hidden;

  /// The share of the visible pixels that are off by more than `threshold`.
  double badShare(const Plane<float>& disparity, float threshold = 1) const {
    double bad = 0;
    double visible = 0;
    for (size_t i = 0; i < truth.data.size(); ++i) {
      if (hidden.data[i] != 0) continue;
      ++visible;
      bad += !(std::abs(disparity.data[i] - truth.data[i]) <= threshold);
    }
    return bad / visible;
  }
};

/// Noise with grains of two pixels, on a tint of the surface's own.
inline uint8_t texture(int surface, double x, int y, int channel) {
  const auto grain = [&](double column) {
    return detail::Random(static_cast<int64_t>(column) * 7919 + y * 104729 + surface * 31 + channel)
        .below(90);
  };
  const double cell = std::floor(x / 2);
  const double noise = grain(cell) + (x / 2 - cell) * (static_cast<double>(grain(cell + 1)) - grain(cell));
  return static_cast<uint8_t>(20 + 60 * ((surface + channel) % 3) + noise);
}

/// The nearest surface whose point at x + shift · disparity in the left view is seen at (x, y).
inline std::pair<int, double> trace(const std::vector<Surface>& surfaces, double x, int y, int shift) {
  std::pair<int, double> hit{0, x};
  double nearest = -1e9;
  for (int i = 0; i < static_cast<int>(surfaces.size()); ++i) {
    const auto& [area, plane] = surfaces[i];
    const double column = (x + shift * plane.at(0, y)) / (1 - shift * plane.a);
    if (!area.contains(static_cast<int>(std::lround(column)), y) || plane.at(column, y) <= nearest) continue;
    nearest = plane.at(column, y);
    hit = {i, column};
  }
  return hit;
}

inline Scene render(int width, int height, const std::vector<Surface>& surfaces) {
  Scene scene{
      {{}, width, height, 3}, {{}, width, height, 3}, {width, height}, {width, height}, {width, height}};
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) {
      for (const int shift : {0, 1}) {
        const auto [surface, column] = trace(surfaces, x, y, shift);
        for (int channel = 0; channel < 3; ++channel) {
          (shift == 0 ? scene.left : scene.right).data.push_back(texture(surface, column, y, channel));
        }
      }
      const int surface = scene.surface(x, y) = trace(surfaces, x, y, 0).first;
      scene.truth(x, y) = surfaces[surface].plane.at(x, y);
      const double match = x - scene.truth(x, y);
      scene.hidden(x, y) = match < 0 || match > width - 1 || trace(surfaces, match, y, 1).first != surface;
    }
  }
  return scene;
}

inline constexpr Rect everywhere{-1000, -1000, 1000, 1000};

}  // namespace rendered
