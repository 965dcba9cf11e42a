#include "histocut/cutout/placement.hpp"

#include <algorithm>
#include <cmath>

#include "histocut/cutout/appearance.hpp"
#include "histocut/image/barrier.hpp"
#include "histocut/image/blur.hpp"
#include "histocut/image/distance.hpp"
#include "histocut/image/median.hpp"
#include "histocut/image/runs.hpp"

namespace histocut {

namespace {

template <typename Value>
void fillBorder(Plane<Value>& plane, Value value) {
  const int width = plane.width;
  const int height = plane.height;
  for (const Rect& side : {Rect{0, 0, width, 1}, Rect{0, height - 1, width, height}, Rect{0, 0, 1, height},
                           Rect{width - 1, 0, width, height}}) {
    plane.fill(side, value);
  }
}

Plane<float> geodesicFrom(const Plane<uint8_t>& marks, uint8_t mark, float borderDistance,
                          const EdgePlanes& steps) {
  Plane<float> distances(marks.width, marks.height, unreached);
  fillBorder(distances, borderDistance);
  for (size_t i = 0; i < marks.data.size(); ++i)
    distances.data[i] = marks.data[i] == mark ? 0 : distances.data[i];
  return geodesicDistance(std::move(distances), steps);
}

/// The blur averages noise away, and lets a hard but rough mask move to the edges beside it.
void addPrior(Plane<float>& gains, const Plane<float>& prior, const PlacementRecipe recipe) {
  const Plane<float> blurred = boxBlur(prior, 2);
  for (size_t i = 0; i < gains.data.size(); ++i) {
    const float likely = (3 * blurred.data[i] + prior.data[i]) / 4;
    gains.data[i] += recipe.prior * quickLog((likely + recipe.priorFloor) /
                                             (std::max(1 - likely, 0.0F) + recipe.priorFloor));
  }
}

/// Its mean over the box is 0.
void addCentre(Plane<float>& gains, const Rect& box, float weight) {
  for (int y = box.top; y < box.bottom; ++y) {
    const float down = offCentre(y, box.top, box.bottom);
    float* gain = gains.row(y);
    for (int x = box.left; x < box.right; ++x) {
      const float across = offCentre(x, box.left, box.right);
      gain[x] += weight * (2.0F / 3 - across * across - down * down);
    }
  }
}

/// Background is what can be reached from known background without crossing an edge (Wei et al. 2012).
void addDepth(Plane<float>& gains, const Plane<float>& fromBackground, const Rect& area, float weight,
              float floor) {
  if (weight == 0) return;
  double sum = 0;
  for (int y = area.top; y < area.bottom; ++y) {
    for (int x = area.left; x < area.right; ++x) sum += fromBackground(x, y);
  }
  const float perMean = 1 / (static_cast<float>(sum / static_cast<double>(area.area())) + 1e-3F);
  for (size_t i = 0; i < gains.data.size(); ++i) {
    gains.data[i] += weight * quickLog((fromBackground.data[i] * perMean + floor) / (1 + floor));
  }
}

void addRatio(Plane<float>& gains, const Plane<float>& toObject, const Plane<float>& toBackground,
              float weight, float least) {
  for (size_t i = 0; i < gains.data.size(); ++i) {
    gains.data[i] += weight * std::max(nearnessRatio(std::max(toObject.data[i], 0.0F),
                                                     std::max(toBackground.data[i], 0.0F)),
                                       least);
  }
}

Mask nearerToObject(const Plane<float>& toObject, const Plane<float>& toBackground) {
  Mask nearer(toObject.width, toObject.height);
  std::ranges::transform(toObject.data, toBackground.data, nearer.data.begin(),
                         [](float object, float background) { return object < background ? 255 : 0; });
  return nearer;
}

}  // namespace

Territory::Territory(const Rect& image, const Rect& objectMarks,
                     FunctionRef<Plane<uint8_t>(const Window&)> marksOf) {
  const int level = levelWithin(image, 8000);
  const Plane<uint8_t> marks = marksOf({level, atLevel(image, level)});
  const Mask nearer = nearerToObject(signedDistance(whereMarked(marks, objectMark)),
                                     signedDistance(whereMarked(marks, backgroundMark)));
  const Rect bounds = magnified(boundsOf(nearer), level).hull(objectMarks);
  area = bounds.grown((2 << level) + std::max(bounds.width(), bounds.height()) / 2).intersection(image);
  Mask border(nearer.width, nearer.height);
  fillBorder<uint8_t>(border, 255);
  for (size_t i = 0; i < border.data.size(); ++i) borderPixels += border.data[i] & nearer.data[i] & 1;
}

int enclosedSides(const Rect& box, const Rect& scene) {
  return (box.left > scene.left ? 1 : 0) + (box.top > scene.top ? 1 : 0) + (box.right < scene.right ? 1 : 0) +
         (box.bottom < scene.bottom ? 1 : 0);
}

Placement::Placement(const Scene& scene, const Layout& layout)
    : gains(scene.width(), scene.height(), scene.recipe.placement.bias) {
  const PlacementRecipe recipe = scene.recipe.placement;
  const Rect area = layout.box.value_or(gains.bounds());
  size = std::sqrt(static_cast<float>(area.area()));
  if (layout.prior) {
    addPrior(gains, layout.prior->probabilities, recipe);
  } else {
    const Mask object = whereMarked(layout.marks, objectMark);
    Mask background = whereMarked(layout.marks, backgroundMark);
    if (marksPresent(background) == 0) fillBorder<uint8_t>(background, 255);
    float borderDistance = recipe.borderDistance;
    if (layout.box) {
      addCentre(gains, area, recipe.centre);
      // A box that runs into the border suggests that the object does too, unless it is the whole image.
      borderDistance *= static_cast<float>(enclosedSides(area, gains.bounds())) / 3;
    } else {
      const Plane<float> toObject = signedDistance(object);
      const Plane<float> toBackground = signedDistance(background);
      addRatio(gains, toObject, toBackground, recipe.straightRatio, -1);
      size = 1.8F * std::sqrt(1 + static_cast<float>(
                                      std::ranges::count(nearerToObject(toObject, toBackground).data, 255)));
    }
    // In a large photo's scene, legs and wires are mere lines. What they fence in is no deeper inside the box
    // for that.
    const bool ignoresLines = layout.box && scene.window.level >= 2;
    const Pixels terrain = ignoresLines ? medianOf(scene.pixels) : scene.pixels;
    const EdgePlanes steps = scene.steps(ignoresLines ? edgeSquares(terrain) : scene.squares, size);
    const Plane<float> geodesic = geodesicFrom(layout.marks, backgroundMark, borderDistance, steps);
    const Plane<float> barrier = barrierDistance(terrain, background);
    addDepth(gains, geodesic, area, recipe.geodesicDepth, recipe.depthFloor);
    addDepth(gains, barrier, area, recipe.barrierDepth, recipe.depthFloor);
    if ((marksPresent(layout.marks) & objectMark) != 0) {
      // In a box, a mark on one part is no reason to doubt the others.
      const float least = layout.box ? 0 : -1;
      addRatio(gains, geodesicFrom(layout.marks, objectMark, unreached, steps), geodesic,
               recipe.geodesicRatio, least);
      addRatio(gains, barrierDistance(terrain, object), barrier, recipe.barrierRatio, least);
    }
  }

  for (float& gain : gains.data) gain *= scene.adjustments.position;
  belief = beliefFrom(gains, scene.recipe.schedule.firstSharpness);
}

}  // namespace histocut
