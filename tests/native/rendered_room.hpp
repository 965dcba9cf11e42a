#pragma once

#include <cmath>
#include <cstdint>
#include <vector>

#include "histocut/core/random.hpp"
#include "histocut/fit/planes.hpp"

namespace histocut::test {

using detail::Random;

inline double uniform(Random& random) {
  return random.next() / 4294967296.0;
}

/// Near enough to a standard normal.
inline double normal(Random& random) {
  double sum = -3;
  for (int i = 0; i < 6; ++i) sum += uniform(random);
  return sum * std::sqrt(2.0);
}

struct RoomOptions {
  int width = 320;
  int height = 240;
  double noiseAtOneMetre = 0.0015;
  int noisePower = 2;  ///< Of the depth.
  double holes = 0.05;
  bool ball = false;
  uint32_t seed = 1;
};

/// Two walls, a floor, and a board in front that cuts the back wall in two; fx ≠ fy, and off centre.
struct Room {
  static constexpr int ballLabel = 5;

  Intrinsics camera;
  std::vector<FittedPlane> planes;
  Plane<float> depth;
  Plane<uint8_t> truth;  ///< k for planes[k − 1]; 0 in a hole.

  explicit Room(const RoomOptions& options = {})
      : camera{0.8 * options.width, 0.9 * options.width, 0.48 * options.width, 0.53 * options.height},
        depth(options.width, options.height),
        truth(options.width, options.height) {
    const auto add = [&](Vector3 direction, double offset) {
      planes.push_back({direction * (1 / direction.length()), offset});
    };
    add({-0.3, 0.1, -1}, 3);
    add({1, 0, -0.3}, 1.7);
    add({0, -1, -0.1}, 1);
    add({0.3, 0.2, -1}, 1.4);
    Random random(options.seed);
    for (int y = 0; y < depth.height; ++y) {
      for (int x = 0; x < depth.width; ++x) {
        const double z = trace(camera.backProject(x, y, 1), options.ball, truth(x, y));
        depth(x, y) = static_cast<float>(z + options.noiseAtOneMetre * std::pow(z, options.noisePower) *
                                                 normal(random));
        if (uniform(random) >= options.holes) continue;
        depth(x, y) = x % 2 == 0 ? 0 : NAN;
        truth(x, y) = 0;
      }
    }
  }

  DepthView view() const { return {std::span<const float>(depth.data), depth.width, depth.height}; }
  PlaneOptions options() const { return {.camera = {camera.fx, camera.fy, camera.cx, camera.cy}}; }

 private:
  double trace(const Vector3& ray, bool ball, uint8_t& label) const {
    double nearest = INFINITY;
    const auto hit = [&](double z, size_t surface) {
      if (!(z > 0 && z < nearest)) return;
      nearest = z;
      label = surface;
    };
    for (size_t i = 0; i < planes.size(); ++i) {
      if (i < 3 || (ray.x > 0.15 && ray.x < 0.35 && ray.y < 0.28))
        hit(-planes[i].offset / planes[i].normal.dot(ray), i + 1);
    }
    const Vector3 centre{-0.2, -0.1, 1.6};
    const double along = centre.dot(ray) / ray.dot(ray);
    const double inside = 0.25 * 0.25 - (centre - ray * along).dot(centre - ray * along);
    if (ball && inside > 0) hit(along - std::sqrt(inside / ray.dot(ray)), ballLabel);
    return nearest;
  }
};

}  // namespace histocut::test
