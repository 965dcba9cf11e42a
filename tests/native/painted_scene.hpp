#pragma once

#include <algorithm>
#include <array>

#include "histocut/core/image.hpp"
#include "histocut/image/strokes.hpp"
#include "random.hpp"

/// Shapes in noisy flat colours on a blue ground. `truth` holds each pixel's shape: 1 is the ground.
struct PaintedScene {
  PaintedScene(int width, int height, const std::vector<histocut::Stroke>& shapes, int noise = 12)
      : image{std::vector<uint8_t>(3 * static_cast<size_t>(width) * height), width, height, 3},
        truth(width, height, 1) {
    constexpr std::array<std::array<int, 3>, 5> colors{
        {{40, 80, 160}, {210, 60, 50}, {230, 210, 60}, {60, 180, 80}, {200, 200, 210}}};
    for (const histocut::Stroke& shape : shapes) paintStroke(truth, shape);
    Random random(1);
    for (size_t i = 0; i < image.data.size(); ++i) {
      image.data[i] =
          std::clamp(colors[(truth.data[i / 3] - 1) % 5][i % 3] + random.between(-noise, noise), 0, 255);
    }
  }

  /// How many pixels a mask gets wrong, if the object is the shapes from `first` to `last`.
  int wrong(const histocut::Mask& mask, int first = 2, int last = 2) const {
    int count = 0;
    for (size_t i = 0; i < mask.data.size(); ++i)
      count += (mask.data[i] != 0) != (truth.data[i] >= first && truth.data[i] <= last) ? 1 : 0;
    return count;
  }

  histocut::Image image;
  histocut::Plane<uint8_t> truth;
};

inline histocut::Stroke disc(int label, double x, double y, double radius) {
  return {label, radius, {{x, y}}};
}
