#pragma once

#include <optional>

#include "histocut/cutout/evidence.hpp"
#include "histocut/cutout/prior.hpp"
#include "histocut/cutout/scene.hpp"

namespace histocut {

/// The evidence as a scene sees it.
struct Layout {
  Plane<uint8_t> marks;  ///< With background outside the box and where the scene is transparent.
  std::optional<Rect> box;
  std::optional<ScenePrior> prior;
};

/// What the evidence says about where the object is, before its colours are known.
struct Placement {
  Placement(const Scene& scene, const Layout& layout);

  Plane<float> gains;
  Plane<float> belief;  ///< The probability of object that the gains alone give.
  float size;           ///< The side of the square that the object is expected to fill.
};

/// The part of an image that is nearer to an object's marks than to any others, measured roughly.
struct Territory {
  /// `objectMarks` bounds the object's marks, and `marksOf` gives all marks in a window.
  Territory(const Rect& image, const Rect& objectMarks, FunctionRef<Plane<uint8_t>(const Window&)> marksOf);

  Rect area;             ///< Around it, with half its size to spare.
  int borderPixels = 0;  ///< How much of the image's border it holds.
};

/// From 1 at the object's marks, through 0 halfway, to -1 at the background's.
inline float nearnessRatio(float toObject, float toBackground) {
  return (toBackground - toObject) / (toBackground + toObject + 1e-3F);
}

/// A pixel's place along one axis of a box, from -1 to 1.
inline float offCentre(int at, int from, int to) {
  return static_cast<float>(2 * at + 1 - from - to) / static_cast<float>(to - from);
}

/// How many sides of the box have part of the scene beyond them.
int enclosedSides(const Rect& box, const Rect& scene);

}  // namespace histocut
