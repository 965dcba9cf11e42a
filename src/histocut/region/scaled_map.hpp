#pragma once

#include "histocut/image/pyramid.hpp"
#include "histocut/image/resample.hpp"

namespace histocut::detail::region {

/// A small plane that is stretched over an area of the image, such as one answer of the network.
struct ScaledMap {
  Rect area;
  Plane<float> values;

  /// The values on a grid over another area. Cells that lie wholly beyond this view get `outside`.
  Plane<float> over(const Rect& other, int width, int height, float outside) const;
  Plane<float> over(const Window& window, float outside) const {
    return over(window.imageArea(), window.width(), window.height(), outside);
  }
  /// The same, on a grid of this view's size.
  ScaledMap movedTo(const Rect& other, float outside) const {
    return {other, over(other, values.width, values.height, outside)};
  }

  /// The part of the image around the object of a mask on this view's grid.
  Rect imageBoundsOf(const Mask& mask) const;
  /// Whether such a mask reaches a side of the view that is not also a side of `limit`.
  bool cutsOff(const Mask& mask, const Rect& limit) const;
};

/// The object where the values exceed a threshold.
Mask above(const Plane<float>& values, float threshold = 0);

/// 1 for object and 0 for background.
Plane<float> indicator(const Mask& mask);
/// From log-odds.
Plane<float> toProbabilities(Plane<float> logOdds);

/// The intersection over union of two planes of probabilities; 0 if both are empty.
double softIou(const Plane<float>& a, const Plane<float>& b);

/// An object's bounds with a margin on each side, as a share of its size, kept within `limit`.
Rect framed(const Rect& object, double margin, const Rect& limit);

/// Where `after` differs from `before` in pieces that the seeds touch, with a little room around them.
/// Slivers along the outline do not join pieces, so the change stays near the seeds.
Mask changeAt(const Mask& seeds, const Mask& before, const Mask& after);

}  // namespace histocut::detail::region
