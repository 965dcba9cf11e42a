#pragma once

#include <memory>
#include <vector>

#include "histocut/core/team.hpp"
#include "histocut/image/pixels.hpp"

namespace histocut::detail {

/// Pixel (x, y) of level l covers the 2^l × 2^l pixels of the image from (x 2^l, y 2^l).
/// This gives the pixels of a level that touch `area` of the image.
inline Rect atLevel(const Rect& area, int level) {
  const int round = (1 << level) - 1;
  return {area.left >> level, area.top >> level, (area.right + round) >> level,
          (area.bottom + round) >> level};
}

/// The pixels that `area` covers, that many levels finer. They may run past the image.
inline Rect magnified(const Rect& area, int levels) {
  return {area.left << levels, area.top << levels, area.right << levels, area.bottom << levels};
}

/// The finest level at which `area` of the image has at most `maxPixels`, which must be 4 or more.
inline int levelWithin(const Rect& area, int64_t maxPixels) {
  int level = 0;
  while (atLevel(area, level).area() > maxPixels) ++level;
  return level;
}

/// A rectangle of one level.
struct Window {
  int level = 0;
  Rect area;

  int width() const { return area.width(); }
  int height() const { return area.height(); }

  /// The part of the image that it covers, which may run past the image.
  Rect imageArea() const { return magnified(area, level); }
  /// A rectangle of the level, counted from the window's corner, and the reverse.
  Rect toLocal(const Rect& part) const { return part.shifted(-area.left, -area.top); }
  Rect toLevel(const Rect& part) const { return part.shifted(area.left, area.top); }
  /// The window's own pixels that touch `part` of the image.
  Rect touching(const Rect& part) const { return toLocal(atLevel(part, level).intersection(area)); }
  /// A smaller window, from the window's own coordinates.
  Window within(const Rect& part) const { return {level, toLevel(part)}; }
};

/// The window of a level on an area of the image.
inline Window windowOn(const Rect& area, int level) {
  return {level, atLevel(area, level)};
}

/// An image at every power-of-two reduction. It refers to the image, and adds a third of its RGBA size.
class Pyramid {
 public:
  Pyramid(const ImageView& image, Team& team);

  Rect bounds(int level = 0) const { return atLevel(image_.bounds(), level); }
  /// A reduced pixel is the mean of the opaque pixels that it covers, and transparent if there are none.
  Pixels read(const Window& window) const;
  uint32_t at(int level, int x, int y) const;
  bool hasTransparency() const { return hasTransparency_; }

 private:
  ImageView image_;
  std::vector<std::unique_ptr<uint32_t[]>> reductions_;  ///< Planes would be zeroed first, by one thread.
  bool hasTransparency_ = false;
};

/// The values at the centres of a window's pixels. `plane` is all of the image.
Plane<uint8_t> sampleCentres(const PlaneView<uint8_t>& plane, const Window& window);

/// Each pixel repeated 2 × 2, cut to the given size. The first `top` rows are left out.
Plane<uint8_t> doubled(const Plane<uint8_t>& plane, int width, int height, int top = 0);

}  // namespace histocut::detail
