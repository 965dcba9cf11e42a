// The wasm compiles this file for size.
#include "histocut/image/strokes.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <string>

#include "histocut/core/error.hpp"
#include "histocut/core/image.hpp"

namespace histocut {
namespace {

/// Far beyond any image, and small enough that squares stay accurate and coordinates fit an int.
constexpr double maxCoordinate = 1e9;

struct Interval {
  double from = std::numeric_limits<double>::infinity();
  double to = -std::numeric_limits<double>::infinity();

  void include(double x) {
    from = std::min(from, x);
    to = std::max(to, x);
  }
};

int floorWithin(double value, int low, int high) {
  return static_cast<int>(std::clamp<double>(std::floor(value), low, high));
}

/// Where the horizontal line at y crosses the points within `radius` of the segment. That shape is convex,
/// so the crossings of its two discs and two straight sides span the answer.
Interval crossCapsule(Point a, Point b, double radius, double y) {
  Interval crossing;
  for (const Point& centre : {a, b}) {
    const double square = radius * radius - (y - centre.y) * (y - centre.y);
    if (square < 0) continue;
    crossing.include(centre.x - std::sqrt(square));
    crossing.include(centre.x + std::sqrt(square));
  }
  const double dx = b.x - a.x;
  const double dy = b.y - a.y;
  if (dy * dy == 0) return crossing;
  const double reach = radius / std::sqrt(dx * dx + dy * dy);
  for (const double side : {-reach, reach}) {
    const double along = (y - (a.y + side * dx)) / dy;
    if (along >= 0 && along <= 1) crossing.include(a.x - side * dy + along * dx);
  }
  return crossing;
}

/// The x range of the part of the segment that lies in pixel row y.
Interval crossRow(Point a, Point b, int y) {
  if (a.y > b.y) std::swap(a, b);
  Interval crossing;
  if (b.y < y || a.y >= y + 1) return crossing;
  const auto xAt = [&](double level) { return a.x + (b.x - a.x) * (level - a.y) / (b.y - a.y); };
  crossing.include(a.y >= y ? a.x : xAt(y));
  // The row's lower edge belongs to the next row.
  crossing.include(b.y < y + 1 ? b.x : xAt(std::max(a.y, y + 1 - 1e-6)));
  return crossing;
}

void paintSegment(Plane<uint8_t>& marks, const Rect& area, Point a, Point b, double radius, uint8_t label) {
  const auto paint = [&](int y, double first, double last) {
    const Rect run{floorWithin(first, area.left, area.right), y, floorWithin(last + 1, area.left, area.right),
                   y + 1};
    if (!run.empty()) marks.fill(run.shifted(-area.left, -area.top), label);
  };
  const int top = floorWithin(std::min(a.y, b.y) - radius, area.top, area.bottom);
  const int bottom = floorWithin(std::max(a.y, b.y) + radius + 1, area.top, area.bottom);
  for (int y = top; y < bottom; ++y) {
    const Interval brush = crossCapsule(a, b, radius, y + 0.5);
    paint(y, std::ceil(brush.from - 0.5), brush.to - 0.5);
    const Interval path = crossRow(a, b, y);
    paint(y, path.from, path.to);
  }
}

}  // namespace

void requireCutoutStroke(std::string_view name, const Stroke& stroke, int maxLabel) {
  if (stroke.label < 1 || stroke.label > maxLabel) {
    failInvalid({name, ".label is ", stroke.label, "; it must be 1 (background)",
                 maxLabel == 2 ? " or 2 (object)" : ", 2 (object) or 3 (hair)"});
  }
  requireStroke(name, stroke, 1, maxLabel);
}

void requireStroke(std::string_view name, const Stroke& stroke, int minLabel, int maxLabel) {
  const std::string prefix(name);
  requireInRange(prefix + ".label", stroke.label, minLabel, maxLabel);
  requireInRange(prefix + ".radius", stroke.radius, 0, maxCoordinate);
  if (stroke.points.empty()) failInvalid({name, ".points is empty; a stroke needs at least one point"});
  for (size_t i = 0; i < stroke.points.size(); ++i) {
    const auto [x, y] = stroke.points[i];
    if (std::abs(x) <= maxCoordinate && std::abs(y) <= maxCoordinate) continue;
    failInvalid({name, ".points[", i, "] is [", x, ", ", y, "]; coordinates must be finite and within ±",
                 maxCoordinate});
  }
}

Rect strokeBounds(const Stroke& stroke, const Rect& within) {
  Interval xs;
  Interval ys;
  for (const Point& point : stroke.points) {
    xs.include(point.x);
    ys.include(point.y);
  }
  const Rect bounds{floorWithin(xs.from - stroke.radius, within.left, within.right),
                    floorWithin(ys.from - stroke.radius, within.top, within.bottom),
                    floorWithin(xs.to + stroke.radius + 1, within.left, within.right),
                    floorWithin(ys.to + stroke.radius + 1, within.top, within.bottom)};
  return bounds.intersection(within);
}

void paintStroke(Plane<uint8_t>& marks, const Stroke& stroke, int left, int top) {
  for (size_t i = 0; i < stroke.points.size(); ++i) {
    paintSegment(marks, marks.bounds().shifted(left, top), stroke.points[i == 0 ? 0 : i - 1],
                 stroke.points[i], stroke.radius, static_cast<uint8_t>(stroke.label));
  }
}

Plane<uint8_t> gatherMarks(int width, int height, std::span<const uint8_t> marks,
                           std::span<const Stroke> strokes, int maxLabel, std::string_view convention) {
  if (!marks.empty() && marks.size() != static_cast<size_t>(width) * height) {
    failInvalid({"marks has ", marks.size(), " values; it must have one for each of ", width, "×", height,
                 " pixels: ", convention});
  }
  uint8_t highest = 0;
  for (const uint8_t mark : marks) highest = std::max(highest, mark);
  if (highest > maxLabel) {
    const auto index = std::find(marks.begin(), marks.end(), highest) - marks.begin();
    failInvalid({"marks[", index, "] is ", highest, "; the values are ", convention});
  }
  for (size_t i = 0; i < strokes.size(); ++i) {
    const std::string name = "strokes[" + std::to_string(i) + "]";
    maxLabel == 255 ? requireStroke(name, strokes[i], 1, 255)
                    : requireCutoutStroke(name, strokes[i], maxLabel);
  }

  Plane<uint8_t> gathered(width, height);
  std::copy(marks.begin(), marks.end(), gathered.data.begin());
  for (const Stroke& stroke : strokes) paintStroke(gathered, stroke);
  return gathered;
}

}  // namespace histocut
