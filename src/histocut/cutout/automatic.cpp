#include "histocut/cutout/automatic.hpp"

#include <algorithm>
#include <cmath>

#include "histocut/core/math.hpp"
#include "histocut/cutout/refine.hpp"
#include "histocut/image/blur.hpp"
#include "histocut/image/runs.hpp"

namespace histocut {
namespace {

struct Plan {
  const Recipe* recipe;
  Rect reach;
  Window window;
  bool anyObject, anyBackground;
};

Plan makePlan(const Pyramid& pyramid, const Evidence& evidence) {
  Plan plan{};
  const Rect image = pyramid.bounds();
  uint8_t present = 0;
  for (const uint8_t mark : evidence.marks.data) present |= mark;
  plan.anyObject = (present & objectMark) != 0;
  plan.anyBackground = (present & backgroundMark) != 0;
  plan.recipe = evidence.prior       ? &priorRecipe
                : evidence.box       ? &boxRecipe
                : plan.anyBackground ? &scribbleRecipe
                                     : &pointRecipe;
  plan.reach = evidence.box.value_or(image);
  const int margin = 2 + roundTo(plan.recipe->margin * std::sqrt(static_cast<double>(plan.reach.area())));
  const Rect area = plan.reach.grown(margin).intersection(image);
  const int level = levelWithin(area, static_cast<int64_t>(plan.recipe->pixels));
  plan.window = {level, atLevel(area, level)};
  return plan;
}

Plane<uint8_t> constraints(const Evidence& evidence, const Plan& plan, const Window& window) {
  Plane<uint8_t> marks = reduceMarks(evidence.marks, window);
  markOutside(marks, window, plan.reach);
  return marks;
}

}  // namespace

CutoutResult automaticCut(const Pyramid& pyramid, const Score& score, const Evidence& evidence,
                          const CutoutOptions& options, const Progress& progress) {
  const Plan plan = makePlan(pyramid, evidence);
  const Recipe& recipe = *plan.recipe;
  Scene scene(pyramid, plan.window, recipe, Adjustments(options));
  const int w = scene.width(), h = scene.height();
  const size_t n = scene.bins.data.size();
  Plane<uint8_t> marks = constraints(evidence, plan, plan.window);
  markTransparent(marks, scene.pixels);
  const Rect box =
      atLevel(plan.reach, plan.window.level).shifted(-plan.window.area.left, -plan.window.area.top);
  const float size = std::sqrt(static_cast<float>(box.area()));
  const EdgePlanes steps = scene.steps(size);

  Plane<float> fromBackground(w, h, unreached), fromObject(w, h, unreached);
  const int open = (box.left > 0) + (box.top > 0) + (box.right < w) + (box.bottom < h);
  const float offset = recipe.borderOffset * (evidence.box ? open / 3.0F : 1);
  for (const Rect& side : {Rect{0, 0, w, 1}, Rect{0, h - 1, w, h}, Rect{0, 0, 1, h}, Rect{w - 1, 0, w, h}})
    fromBackground.fill(side, offset);
  for (size_t i = 0; i < n; ++i) {
    if (marks.data[i] == backgroundMark) fromBackground.data[i] = 0;
    if (marks.data[i] == objectMark) fromObject.data[i] = 0;
  }
  Plane<float> fixedCues(w, h, recipe.bias);
  Plane<float> prior;
  if (evidence.prior) {
    prior = samplePrior(*evidence.prior, pyramid.bounds(), plan.window);
    for (size_t i = 0; i < n; ++i)
      fixedCues.data[i] += recipe.prior * quickLog((prior.data[i] + recipe.priorFloor) /
                                                   (1 - prior.data[i] + recipe.priorFloor));
  } else if (evidence.box) {
    for (int y = 0; y < h; ++y)
      for (int x = 0; x < w; ++x) {
        const float u = (2 * x + 1.0F - box.left - box.right) / box.width(),
                    v = (2 * y + 1.0F - box.top - box.bottom) / box.height();
        fixedCues(x, y) += recipe.centre * (0.667F - u * u - v * v);
      }
  }
  const auto cuesFrom = [&](const Plane<float>* color) {
    Plane<float> cues = fixedCues;
    if (evidence.prior) return cues;
    Plane<float> tolls(w, h);
    const float toll = recipe.toll * 100 / size;
    if (color)
      for (size_t i = 0; i < n; ++i) tolls.data[i] = toll * logistic(color->data[i]);
    const Plane<float> db = geodesicDistance(fromBackground, steps, tolls);
    if (recipe.depth != 0) {
      double sum = 0;
      for (int y = box.top; y < box.bottom; ++y)
        for (int x = box.left; x < box.right; ++x) sum += db(x, y);
      const float scale = 1 / (static_cast<float>(sum / box.area()) + 1e-3F);
      for (size_t i = 0; i < n; ++i)
        cues.data[i] +=
            recipe.depth * quickLog((db.data[i] * scale + recipe.depthFloor) / (1 + recipe.depthFloor));
    }
    if (plan.anyObject) {
      if (color)
        for (float& t : tolls.data) t = toll - t;
      const Plane<float> df = geodesicDistance(fromObject, steps, tolls);
      for (size_t i = 0; i < n; ++i) {
        const float r = (db.data[i] - df.data[i]) / (db.data[i] + df.data[i] + 1e-3F);
        cues.data[i] += recipe.ratio * r * (1 + recipe.match * r * r);
      }
    }
    return cues;
  };
  Plane<float> cues = cuesFrom(nullptr);
  Plane<float> belief(w, h);
  for (size_t i = 0; i < n; ++i) belief.data[i] = logistic(recipe.firstSharpness * cues.data[i]);

  CutGraph graph = scene.graph(size);
  const Mask seeds = whereMarked(marks, objectMark);
  CutoutResult result;
  result.stop = Stop::Converged;
  Mask mask;
  ColorShares shares;
  const int soft = roundTo(recipe.softRounds), total = soft + roundTo(recipe.rounds);
  std::array<float, 4> push{};
  for (int round = 0; round < total; ++round) {
    Membership membership{Plane<float>(w, h), Plane<float>(w, h)};
    for (size_t i = 0; i < n; ++i) {
      const uint8_t mark = marks.data[i];
      const float q = belief.data[i];
      membership.object.data[i] = mark == objectMark ? recipe.markWeight : mark == unmarked ? q * q : 0;
      membership.background.data[i] = mark == backgroundMark ? recipe.markWeight
                                      : mark == unmarked     ? (1 - q) * (1 - q) * recipe.inside
                                                             : 0;
    }
    const Appearance appearance(scene, membership);
    shares = appearance.shares();
    Plane<float> gains = appearance.gains();
    if (round == std::max(soft - 1, 0) && recipe.toll > 0) cues = cuesFrom(&gains);
    const float cueWeight = round > soft ? recipe.laterCues : 1;
    for (size_t i = 0; i < n; ++i) gains.data[i] += cueWeight * cues.data[i];
    if (round < soft) {
      belief = boxBlur(gains, 2);
      for (float& q : belief.data) q = logistic(recipe.softness * q);
      continue;
    }
    if (push != std::array<float, 4>{}) {
      for (int y = box.top; y < box.bottom; ++y)
        for (int x = box.left; x < box.right; ++x) {
          const float u = (2 * x + 1.0F - box.left - box.right) / box.width(),
                      v = (2 * y + 1.0F - box.top - box.bottom) / box.height();
          gains(x, y) += std::abs(u) * push[u < 0 ? 0 : 2] + std::abs(v) * push[v < 0 ? 1 : 3];
        }
    }
    mask = graph.solve(gains, marks);
    const Pieces pieces(mask);
    std::vector<bool> kept = pieces.touching(seeds);
    if (evidence.box || evidence.prior) {
      const auto areas = pieces.areas();
      for (int i = 0; i < pieces.count(); ++i)
        kept[i] = kept[i] || areas[i] >= recipe.smallPiece * *std::ranges::max_element(areas);
    }
    pieces.paintAllBut(kept, mask, 0);
    if (evidence.box && recipe.tight > 0) {
      const Rect b = boundsOf(mask);
      const std::array<float, 4> gap{
          float(b.left - box.left) / box.width(), float(b.top - box.top) / box.height(),
          float(box.right - b.right) / box.width(), float(box.bottom - b.bottom) / box.height()};
      for (int s = 0; s < 4; ++s)
        if (b.empty() || gap[s] > recipe.tightGap) push[s] += recipe.tight;
    }
    if (recipe.smallHole > 0) {
      Mask inv = mask;
      for (auto& v : inv.data) v = ~v;
      const Pieces gaps(inv);
      auto keep = gaps.touching(whereMarked(marks, backgroundMark));
      const auto areas = gaps.areas();
      const float limit = recipe.smallHole * std::ranges::count(mask.data, 255);
      for (int i = 0; i < gaps.count(); ++i) keep[i] = keep[i] || areas[i] > limit;
      gaps.paintAllBut(keep, mask, 255);
    }
    for (size_t i = 0; i < n; ++i) belief.data[i] = mask.data[i] ? 1 : 0;
    result.trace.push_back(score.of(mask, plan.window).total());
    progress.report(0.5 * round / total);
  }

  Refiner refiner(pyramid, scene, shares);
  Window window = plan.window;
  while (window.level > 0) {
    window = pyramid.finer(window);
    const Plane<uint8_t> fine = constraints(evidence, plan, window);
    mask = doubled(mask, window.width(), window.height());
    imposeMarks(mask, fine);
    if (refinement.smoothness > 0) mask = refiner.refine(window, mask, fine, {});
  }
  result.mask = Mask(pyramid.bounds().width(), pyramid.bounds().height());
  result.mask.paste(mask, window.area.left, window.area.top);
  imposeMarks(result.mask, evidence.marks);
  result.energy = score.of(result.mask);
  result.trace.push_back(result.energy.total());
  return result;
}

}  // namespace histocut
