#pragma once

#include "histocut/cutout/cutout.hpp"
#include "histocut/image/pyramid.hpp"

namespace histocut {

/// The prior's probability at each pixel of a window on an image with these bounds.
Plane<float> samplePrior(const Prior& prior, const Rect& image, const Window& window);

/// A prior as a window of the image sees it.
class ScenePrior {
 public:
  ScenePrior(const Prior& prior, const Rect& image, const Window& window);

  /// Whether each of its values covers many of the window's pixels, and so says how much of them is object.
  bool isCoarse() const;
  /// What `probabilities` would be if the prior were this mask, shrunk to the prior's size.
  Plane<float> predictedFrom(const Mask& mask) const;

  Plane<float> probabilities;

 private:
  Rect image_;
  Window window_;
  Rect cells_;
};

}  // namespace histocut
