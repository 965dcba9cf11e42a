#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "histocut/core/plane.hpp"

namespace histocut {

/// The values of `marks` and of a stroke's label.
inline constexpr uint8_t unmarked = 0;
inline constexpr uint8_t backgroundMark = 1;
inline constexpr uint8_t objectMark = 2;
inline constexpr uint8_t hairMark = 3;  ///< For the matte alone: hair or blur is here.

/// Pixel (x, y) covers x to x + 1 and y to y + 1, as on a canvas.
struct Point {
  double x = 0;
  double y = 0;

  bool operator==(const Point&) const = default;
};

/// A round brush dragged through `points`; one point is a click. It marks the pixels whose centres are
/// within `radius` of the path, and always those that the path itself runs through.
struct Stroke {
  int label = 0;
  double radius = 0;
  std::vector<Point> points;
};

/// Rejects a label out of range, a negative radius, no points, and values that are not finite.
void requireStroke(std::string_view name, const Stroke& stroke, int minLabel, int maxLabel);
/// The same for the labels of a cut-out, which the message explains.
void requireCutoutStroke(std::string_view name, const Stroke& stroke, int maxLabel);

/// The part of `within` that the stroke can mark.
Rect strokeBounds(const Stroke& stroke, const Rect& within);

/// Writes the stroke's label into `marks`, clipped. The top left corner of `marks` is at (left, top).
void paintStroke(Plane<uint8_t>& marks, const Stroke& stroke, int left = 0, int top = 0);

/// A copy of `marks` (empty for none) with the strokes painted over it in order, all checked.
/// `convention` says in an error message what the values mean.
Plane<uint8_t> gatherMarks(int width, int height, std::span<const uint8_t> marks,
                           std::span<const Stroke> strokes, int maxLabel, std::string_view convention);

}  // namespace histocut
