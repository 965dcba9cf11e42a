#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "histocut/core/image.hpp"
#include "histocut/core/plane.hpp"

/// The parts of `stereo`. They do not check their arguments.
namespace histocut::detail::matching {

using Bytes = Plane<uint8_t>;

/// Pairs of more pixels than this are solved at half their size first.
inline constexpr int64_t largePixels = 1'000'000;

/// One image of a pair, a plane for each channel.
struct View {
  std::array<Bytes, 3> colour;
  Bytes blank;  ///< 255 where the image is transparent or has a black border.

  /// Some sensors make every other column brighter, which would pull a census toward even disparities.
  bool isStriped = false;

  int width() const { return blank.width; }
  int height() const { return blank.height; }
  Rect bounds() const { return blank.bounds(); }
};

struct Pair {
  View left;
  View right;
};

/// If one image is grey, both views are.
Pair pairOf(const ImageView& left, const ImageView& right);

Bytes greyOf(const View& view);

/// A copy with its edge pixels repeated `margin` times on each side.
Bytes padded(const Bytes& plane, int margin);

/// The least factor that shrinks a view to about `pixels` or fewer.
int shrinkFactor(const View& view, double pixels);

/// Means of squares of `factor` pixels a side.
Pair shrunk(const Pair& pair, int factor);

/// Part of a view. What lies outside the view is blank.
View cropped(const View& view, const Rect& area);

template <typename T>
Plane<T> mirrored(const Plane<T>& plane) {
  Plane<T> copy(plane.width, plane.height);
  for (int y = 0; y < plane.height; ++y) std::reverse_copy(plane.row(y), plane.row(y + 1), copy.row(y));
  return copy;
}

/// The pair seen in a mirror. Its left view is the right one, and disparities keep their sign.
Pair mirrored(const Pair& pair);

/// Catmull and Rom's cubic through four runs of values, at `fraction` of the way from the second to the
/// third, plus `offset`.
void interpolate(const std::array<const uint8_t*, 4>& taps, float fraction, float offset, int count,
                 uint8_t* out);

/// For each pixel, the greatest change in a channel on a step right or down; 0 if that leaves the view.
Bytes contrastOf(const View& view, int dx, int dy);

}  // namespace histocut::detail::matching
