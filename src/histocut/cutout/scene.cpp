#include "histocut/cutout/scene.hpp"

#include <algorithm>
#include <cmath>

#include "histocut/core/math.hpp"

#include "histocut/image/blur.hpp"

namespace histocut {

Adjustments::Adjustments(const CutoutOptions& options)
    : smoothness(static_cast<float>(options.smoothness.value_or(usualSmoothness) / usualSmoothness)),
      color(static_cast<float>(options.histogramWeight.value_or(1))),
      position(static_cast<float>(options.dataWeight)),
      paletteSize(static_cast<float>(options.bins.value_or(16)) / 16),
      connectivity(options.connectivity),
      contrast(options.contrast),
      maxIterations(options.maxIterations) {}

EdgePlanes edgeSquares(const Pixels& pixels) {
  EdgePlanes squares;
  for (int direction = 0; direction < 4; ++direction) {
    squares[direction] = Plane<float>(pixels.width, pixels.height);
    for (int y = 0; y < pixels.height; ++y)
      squaredDifferences(pixels, y, direction, squares[direction].row(y));
  }
  return squares;
}

Scene::Scene(const Pyramid& pyramid, const Window& where, const Recipe& weights, const Adjustments& user)
    : window(where),
      recipe(weights),
      adjustments(user),
      pixels(toOpponent(pyramid.read(window))),
      palette(pixels, std::max(2, roundTo(recipe.color.paletteSize * user.paletteSize)), recipe.color.reach),
      bins(palette.binsOf(pixels)),
      squares(edgeSquares(pixels)),
      meanSquare(1 + static_cast<float>(meanSquaredDifference(pixels, 4))),
      activity(width(), height()) {
  for (size_t i = 0; i < activity.data.size(); ++i) {
    activity.data[i] =
        (std::sqrt(std::max(squares[0].data[i], 0.0F)) + std::sqrt(std::max(squares[1].data[i], 0.0F))) / 2;
  }
  activity = boxBlur(activity, 3);
}

EdgePlanes Scene::steps(EdgePlanes costs, float size) const {
  // Crossing into or out of transparency counts as a strong edge.
  constexpr float transparentStep = 10;
  const StepRecipe step = recipe.steps;
  const float perTypical = 1 / std::sqrt(meanSquare);

  for (int direction = 0; direction < 4; ++direction) {
    const float length = step.length * 100 / size * static_cast<float>(stepLength(direction));
    const float* around = activity.data.data();
    for (float& cost : costs[direction].data) {
      const float change =
          std::max(std::sqrt(std::max(cost, 0.0F)) - step.noise * *around++, 0.0F) * perTypical;
      const float convex = change * (1 + step.convexity * std::min(change, 3.0F)) / (1 + step.convexity);
      cost = cost == noNeighbour ? transparentStep : length + convex;
    }
  }
  return costs;
}

double Scene::smoothness(float size) const {
  // Area grows with the square of the size and outline only with the size, so the weight makes up the rest.
  constexpr float usualSize = 150;
  return recipe.edges.smoothness * adjustments.smoothness * size / usualSize;
}

void Scene::affinityRow(int y, int direction, float* affinities) const {
  const EdgeRecipe edges = recipe.edges;
  const float overall = adjustments.contrast ? edges.overallSpread * meanSquare : unreached;
  const float* around = activity.row(y);
  std::copy_n(squares[direction].row(y), width(), affinities);
  toAffinities(affinities, width(), edges.floor,
               [=](int x) { return overall + edges.nearbySpread * around[x] * around[x]; });
}

GridCut Scene::graph(float size) const {
  return {width(),
          height(),
          {smoothness(size), adjustments.connectivity},
          [&](int y, int direction, float* affinities) { affinityRow(y, direction, affinities); }};
}

}  // namespace histocut
