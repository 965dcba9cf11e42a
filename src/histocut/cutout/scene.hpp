#pragma once

#include "histocut/core/math.hpp"
#include "histocut/cutout/cutout.hpp"
#include "histocut/cutout/grid_cut.hpp"
#include "histocut/cutout/recipes.hpp"
#include "histocut/image/contrast.hpp"
#include "histocut/image/geodesic.hpp"
#include "histocut/image/palette.hpp"
#include "histocut/image/pyramid.hpp"

namespace histocut {

/// What the user's options do to `auto`: factors on a recipe's weights, which are 1 by default.
struct Adjustments {
  static constexpr double usualSmoothness = 20;

  explicit Adjustments(const CutoutOptions& options);

  float smoothness;
  float color;
  float position;
  float paletteSize;
  int connectivity;
  bool contrast;
  int maxIterations;
};

/// The squared colour difference along each edge.
EdgePlanes edgeSquares(const Pixels& pixels);

/// A window of the photo, reduced far enough to be solved many times over, and its features.
struct Scene {
  Scene(const Pyramid& pyramid, const Window& where, const Recipe& weights, const Adjustments& user);

  int width() const { return window.width(); }
  int height() const { return window.height(); }

  /// The cost of each step for geodesic distances: colour change above the noise, plus a little for length.
  /// `costs` start as squared differences, such as `squares`. `size` is the side, in pixels, of the square
  /// that the object is expected to fill.
  EdgePlanes steps(EdgePlanes costs, float size) const;
  /// The weight of the outline of such an object.
  double smoothness(float size) const;
  void affinityRow(int y, int direction, float* affinities) const;
  GridCut graph(float size) const;

  Window window;
  const Recipe& recipe;
  Adjustments adjustments;
  Pixels pixels;  ///< In opponent colours.
  Palette palette;
  Plane<uint8_t> bins;
  EdgePlanes squares;  ///< Squared colour differences.
  float meanSquare;
  Plane<float> activity;  ///< The mean colour difference around each pixel.
};

/// Turns a row of squared differences into affinities. `spreadAt(x)` is the square that gives 1 / e.
template <typename Spread>
void toAffinities(float* squares, int count, float floor, Spread spreadAt) {
  for (int x = 0; x < count; ++x) {
    const float affinity = floor + (1 - floor) * quickExp(-std::max(squares[x], 0.0F) / spreadAt(x));
    squares[x] = squares[x] == noNeighbour ? 0 : affinity;
  }
}

}  // namespace histocut
