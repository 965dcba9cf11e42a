#include "histocut/cutout/scene.hpp"

#include <algorithm>
#include <cmath>

#include "histocut/core/math.hpp"
#include "histocut/image/blur.hpp"
#include "histocut/image/color_bins.hpp"
#include "histocut/image/contrast.hpp"

namespace histocut {

Adjustments::Adjustments(const CutoutOptions& options)
    : smoothness(static_cast<float>(options.smoothness.value_or(20) / 20)),
      color(static_cast<float>(options.histogramWeight.value_or(1))),
      position(static_cast<float>(options.dataWeight)),
      paletteSize(static_cast<float>(options.bins.value_or(16)) / 16),
      connectivity(options.connectivity),
      contrast(options.contrast),
      maxIterations(options.maxIterations) {}

Scene::Scene(const Pyramid& pyramid, const Window& where, const Recipe& weights, const Adjustments& user)
    : window(where),
      recipe(weights),
      adjustments(user),
      pixels(toOpponent(pyramid.read(window), recipe.chroma)),
      palette(pixels, std::max(2, roundTo(recipe.paletteSize * user.paletteSize)), recipe.reach),
      bins(palette.binsOf(pixels)),
      meanSquare(1 + static_cast<float>(meanSquaredDifference(pixels, 4))),
      activity(width(), height()),
      texture(width(), height()) {
  for (int direction = 0; direction < 4; ++direction) {
    squares[direction] = Plane<float>(width(), height());
    for (int y = 0; y < height(); ++y) squaredDifferences(pixels, y, direction, squares[direction].row(y));
  }
  for (size_t i = 0; i < activity.data.size(); ++i) {
    activity.data[i] =
        (std::sqrt(std::max(squares[0].data[i], 0.0F)) + std::sqrt(std::max(squares[1].data[i], 0.0F))) / 2;
  }
  activity = boxBlur(activity, roundTo(recipe.edgeRadius));
  for (float& value : activity.data) value *= value;
  if (recipe.texture != 0) {
    Plane<float> t(width(), height());
    for (size_t i = 0; i < t.data.size(); ++i)
      t.data[i] = quickLog(2 + std::max(squares[0].data[i], 0.0F) + std::max(squares[1].data[i], 0.0F));
    t = boxBlur(t, 2);
    for (size_t i = 0; i < t.data.size(); ++i)
      texture.data[i] = std::min(15, static_cast<int>(t.data[i] * 1.6F));
  }
}

EdgePlanes Scene::steps(float size) const {
  EdgePlanes costs = squares;
  const float noise = recipe.stepNoise;
  const float perSquare = 1 / meanSquare;
  for (int direction = 0; direction < 4; ++direction) {
    const float length = recipe.stepLength * 100 / size * static_cast<float>(stepLength(direction));
    const float power = recipe.stepPower;
    const float* local = activity.data.data();
    for (float& cost : costs[direction].data) {
      const float change = std::max(
          std::sqrt(std::max(cost, 0.0F) * perSquare) - noise * std::sqrt(*local++ * perSquare), 0.0F);
      cost = cost == noNeighbour ? 10 : length + change * (1 + power * std::min(change, 3.0F)) / (1 + power);
    }
  }
  return costs;
}

CutGraph Scene::graph(float size) const {
  const float global = adjustments.contrast ? recipe.edgeGlobal * meanSquare : unreached;
  const float local = recipe.edgeLocal;
  const float floor = recipe.edgeFloor;
  CutGraph graph(
      width(), height(),
      {recipe.smoothness * adjustments.smoothness * size / 150, adjustments.connectivity, recipe.hub},
      [&](int y, int direction, float* affinities) {
        const float* square = squares[direction].row(y);
        const float* around = activity.row(y);
        for (int x = 0, end = width(); x < end; ++x) {
          const float affinity =
              floor + (1 - floor) * quickExp(-std::max(square[x], 0.0F) / (global + local * around[x]));
          affinities[x] = square[x] == noNeighbour ? 0 : affinity;
        }
      });
  if (recipe.hub > 0) {
    const ColorBins fine(pixels, 48);
    graph.linkBins(fine.ofPixel, std::vector<int32_t>(fine.count()));
  }
  return graph;
}

Plane<uint8_t> reduceMarks(const Plane<uint8_t>& marks, const Window& window) {
  Plane<uint8_t> reduced = gatherBits(marks, window);
  for (uint8_t& mark : reduced.data) mark = mark == (objectMark | backgroundMark) ? unmarked : mark;
  return reduced;
}

void markTransparent(Plane<uint8_t>& marks, const Pixels& pixels) {
  std::ranges::transform(marks.data, pixels.data, marks.data.begin(), [](uint8_t mark, uint32_t pixel) {
    return mark == unmarked && pixel == transparent ? backgroundMark : mark;
  });
}

void markOutside(Plane<uint8_t>& marks, const Window& window, const Rect& area) {
  const Rect inside =
      atLevel(area, window.level).shifted(-window.area.left, -window.area.top).intersection(marks.bounds());
  for (int y = 0; y < marks.height; ++y) {
    uint8_t* row = marks.row(y);
    if (y >= inside.top && y < inside.bottom) {
      std::replace(row, row + inside.left, unmarked, backgroundMark);
      std::replace(row + inside.right, row + marks.width, unmarked, backgroundMark);
    } else {
      std::replace(row, row + marks.width, unmarked, backgroundMark);
    }
  }
}

}  // namespace histocut
