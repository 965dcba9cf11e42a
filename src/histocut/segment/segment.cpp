#include "histocut/segment/segment.hpp"

#include <algorithm>
#include <memory>

#include "histocut/core/error.hpp"
#include "histocut/cutout/refine.hpp"
#include "histocut/segment/joint_labels.hpp"

namespace histocut {
namespace {

/// The reduced photo is as fine as these allow: for all of it, and for all objects' windows on average.
constexpr int64_t wholePixels = 400'000;
constexpr int64_t objectPixels = 60'000;
constexpr int64_t allObjectsPixels = 2'000'000;

Adjustments adjustmentsFor(const SegmentOptions& options) {
  const CutoutOptions weights{.smoothness = options.smoothness,
                              .histogramWeight = options.histogramWeight,
                              .dataWeight = options.dataWeight,
                              .bins = options.bins,
                              .connectivity = options.connectivity,
                              .contrast = options.contrast,
                              .maxIterations = options.maxIterations};
  requireWeights(weights);
  return Adjustments(weights);
}

/// Where each label is likely to be, from the marks alone.
struct Territories {
  Territories(const LabelMarks& marks, const Rect& image) {
    for (const uint8_t value : marks.values()) {
      objects.push_back({value, Territory(image, marks.boundsOf(value), [&](const Window& window) {
                           return marks.seenBy(value, window);
                         })});
    }
    const auto outermost = std::ranges::max_element(
        objects, {}, [](const Object& object) { return object.territory.borderPixels; });
    background = outermost->value;
    objects.erase(outermost);
  }

  struct Object {
    uint8_t value;
    Territory territory;
  };
  std::vector<Object> objects;
  uint8_t background;
};

int levelFor(const Territories& territories, const Rect& image) {
  const int64_t budget = std::min(objectPixels * std::ssize(territories.objects), allObjectsPixels);
  for (int level = levelWithin(image, wholePixels);; ++level) {
    int64_t pixels = 0;
    for (const auto& object : territories.objects) pixels += atLevel(object.territory.area, level).area();
    if (pixels <= budget) return level;
  }
}

std::vector<ObjectModel> modelObjects(const Pyramid& pyramid, const LabelMarks& marks,
                                      const Territories& territories, int level,
                                      const Adjustments& adjustments, Team& team, const Progress& progress) {
  std::vector<std::unique_ptr<ObjectModel>> made(territories.objects.size());
  const auto make = [&](int i, int) {
    const auto& [value, territory] = territories.objects[i];
    made[i] = std::make_unique<ObjectModel>(pyramid, marks, value,
                                            Window{level, atLevel(territory.area, level)}, adjustments);
  };
  team.forEach(static_cast<int>(made.size()), make, {progress});
  std::vector<ObjectModel> objects;
  objects.reserve(made.size());
  for (const std::unique_ptr<ObjectModel>& object : made) objects.push_back(std::move(*object));
  return objects;
}

/// Gives more room to each object that runs out of its territory, and returns whether there was any.
bool widen(Territories& territories, const Pyramid& pyramid, int level, const Plane<uint8_t>& labels) {
  bool any = false;
  for (auto& [value, territory] : territories.objects) {
    const Window window{level, atLevel(territory.area, level)};
    const Rect found = window.toLevel(boundsOf(whereMarked(labels.crop(window.area), value)));
    if (found.empty() || !pyramid.reachesEdge(window, found)) continue;
    const Rect object = magnified(found, level);
    territory.area = territory.area.hull(object.grown(std::max(object.width(), object.height())))
                         .intersection(pyramid.bounds());
    any = true;
  }
  return any;
}

/// The label, other than the pixel's own, that is nearest along its row or column; `fallback` if none is
/// near.
uint8_t labelBeside(const Plane<uint8_t>& labels, int x, int y, uint8_t fallback) {
  constexpr int reach = 8;
  for (int distance = 1; distance <= reach; ++distance) {
    for (const auto [dx, dy] :
         {GridStep{-distance, 0}, GridStep{distance, 0}, GridStep{0, -distance}, GridStep{0, distance}}) {
      if (labels.bounds().contains(x + dx, y + dy) && labels(x + dx, y + dy) != labels(x, y))
        return labels(x + dx, y + dy);
    }
  }
  return fallback;
}

/// Solves one object's boundary again in a window of `labels`, which covers the window's level.
void refineObject(const Pyramid& pyramid, const LabelMarks& allMarks, const ObjectModel& object,
                  uint8_t background, const Window& window, Plane<uint8_t>& labels, Team& team,
                  const Progress& progress) {
  Plane<uint8_t> marks = allMarks.seenBy(object.value, window);
  markTransparent(marks, pyramid, window);
  const Plane<uint8_t> before = labels.crop(window.area);
  Mask changes = whereMarked(before, object.value);
  Mask mask = changes;
  imposeMarks(mask, marks);
  mask = refine(pyramid, window, std::move(mask), marks, object.scene.adjustments, team, progress);
  for (size_t i = 0; i < mask.data.size(); ++i) changes.data[i] ^= mask.data[i];
  for (const Run& run : findRuns(changes)) {
    for (int x = run.left; x < run.right; ++x) {
      labels(window.area.left + x, window.area.top + run.y) =
          mask(x, run.y) != 0 ? object.value : labelBeside(before, x, run.y, background);
    }
  }
}

}  // namespace

SegmentResult segment(const ImageView& image, const SegmentOptions& options) {
  requireImage("image", image, maxSegmentPixels);
  const Adjustments adjustments = adjustmentsFor(options);
  const LabelMarks marks(gatherMarks(image.width, image.height, options.marks, options.strokes, 255,
                                     "0 unmarked, or a label from 1 to 255"));
  if (marks.values().empty())
    failInvalid({"nothing is marked; give marks or strokes that fall on the image"});
  Team team(options.threads);
  const Progress progress(options.onProgress);
  progress.report(0);

  const Pyramid pyramid(image, team);
  Territories territories(marks, image.bounds());
  std::vector<ObjectModel> objects;
  JointLabels joint;
  int coarsest = 0;
  for (int attempt = 0; attempt == 0 || widen(territories, pyramid, coarsest, joint.labels); ++attempt) {
    const Progress stage =
        attempt == 0 ? progress.part(0, 0.4) : progress.part(0.4, 0.5).iteration(attempt - 1, 1);
    coarsest = levelFor(territories, image.bounds());
    objects = modelObjects(pyramid, marks, territories, coarsest, adjustments, team, stage.part(0, 0.4));
    joint = jointLabels({coarsest, pyramid.bounds(coarsest)}, marks, territories.background, objects,
                        adjustments, team, stage.part(0.4, 1));
  }

  Plane<uint8_t> labels = std::move(joint.labels);
  for (int level = coarsest - 1; level >= 0; --level) {
    labels = doubled(labels, pyramid.bounds(level).width(), pyramid.bounds(level).height());
    const Progress stage = levelShare(progress.part(0.5, 1), level);
    const auto count = static_cast<double>(objects.size());
    for (int i = 0; i < std::ssize(objects); ++i) {
      const Rect area =
          magnified(objects[i].scene.window.area, coarsest - level).intersection(labels.bounds());
      refineObject(pyramid, marks, objects[i], territories.background, {level, area}, labels, team,
                   stage.part(i / count, (i + 1) / count));
      stage.report((i + 1) / count);
    }
  }
  marks.paintOver(labels);
  progress.report(1);
  return {std::move(static_cast<Convergence&>(joint)), std::move(labels)};
}

}  // namespace histocut
