#include "histocut/cutout/automatic.hpp"

#include <algorithm>
#include <cmath>

#include "histocut/cutout/coarse_cut.hpp"
#include "histocut/cutout/correction.hpp"
#include "histocut/cutout/refine.hpp"
#include "histocut/image/runs.hpp"

namespace histocut {

namespace {

/// How much background around a box is looked at, as a share of the box's size.
constexpr double boxMargin = 0.3;

int sideOf(const Rect& area, double share) {
  return 2 + roundTo(share * std::sqrt(static_cast<double>(area.area())));
}

class AutomaticCut {
 public:
  AutomaticCut(const Pyramid& pyramid, const Score& score, const Evidence& evidence,
               const CutoutOptions& options, Team& team, const Progress& progress)
      : pyramid_(pyramid),
        score_(score),
        evidence_(evidence),
        options_(options),
        team_(team),
        progress_(progress) {
    for (const Run& run : findEqualRuns(evidence.marks)) {
      const uint8_t mark = evidence.marks(run.left, run.y);
      present_ |= mark;
      if (mark != objectMark) continue;
      objectRuns_.push_back(run);
      objectBounds_ = objectBounds_.hull(run.bounds());
    }
  }

  CutoutResult run() {
    result_.stop = Stop::Converged;
    const Rect image = pyramid_.bounds();

    if (evidence_.prior || evidence_.box) {
      const Rect box = evidence_.box.value_or(image);
      cut(evidence_.prior ? priorRecipe : boxRecipe, box.grown(sideOf(box, boxMargin)).intersection(image));
    } else if (present_ == objectMark) {
      cut(objectOnlyRecipe, image);
    } else if (!objectRuns_.empty()) {
      const Territory territory(image, objectBounds_,
                                [&](const Window& window) { return reduceMarks(evidence_.marks, window); });
      cut(scribbleRecipe, territory.area);
    } else {
      result_.mask = Mask(image.width(), image.height());
    }
    if (evidence_.box && evidence_.box->hull(objectBounds_) != *evidence_.box) growOutsideBox(*evidence_.box);
    result_.energy = score_.of(result_.mask);
    // Refinement completes the last round.
    if (!result_.trace.empty()) result_.trace.pop_back();
    result_.trace.push_back(result_.energy.total());
    return std::move(result_);
  }

 private:
  Plane<uint8_t> constraints(const Window& window) const {
    Plane<uint8_t> marks = present_ == 0 ? Plane<uint8_t>(window.width(), window.height())
                                         : reduceMarks(evidence_.marks, window);
    if (evidence_.box) markOutside(marks, window, *evidence_.box);
    markTransparent(marks, pyramid_, window);
    return marks;
  }

  Layout layoutOf(const Scene& scene) const {
    const Window& window = scene.window;
    Layout layout{constraints(window), {}, {}};
    if (evidence_.box) layout.box = window.touching(*evidence_.box);
    if (evidence_.prior) layout.prior.emplace(*evidence_.prior, pyramid_.bounds(), window);
    return layout;
  }

  /// Finds the object, looking first within `area` of the image. Unless a box says where it is, the view then
  /// widens if the object runs out of it, or closes in while the object is small in it.
  void cut(const Recipe& recipe, Rect area) {
    const Rect image = pyramid_.bounds();
    // A prior locates the boundary to a pixel or two, which is worth a finer scene.
    const int64_t scenePixels = evidence_.prior ? 160000 : 60000;
    for (bool widened = false;;) {
      const int level = levelWithin(area, scenePixels);
      const Scene scene(pyramid_, {level, atLevel(area, level)}, recipe, Adjustments(options_));
      CoarseCut coarse = coarseCut(
          scene, layoutOf(scene), options_.maxIterations - result_.iterations(), [&](const Mask& mask) {
            result_.trace.push_back(score_.of(mask, scene.window).total());
            progress_.report(0.3 * result_.iterations() / (result_.iterations() + 3));
          });
      const Rect found = scene.window.toLevel(boundsOf(coarse.mask));
      const Rect object = magnified(found, level);
      const Rect closer = object.grown(sideOf(object, 1) + (4 << level)).intersection(area);
      const bool mayMove =
          !evidence_.box && !widened && !found.empty() && result_.iterations() < options_.maxIterations;
      if (mayMove && pyramid_.reachesEdge(scene.window, found)) {
        area = image;
        widened = true;
      } else if (mayMove && levelWithin(closer, scenePixels) <= level - 2) {
        area = closer;
      } else {
        result_.stop = coarse.stop;
        toFullSize(scene.window, std::move(coarse.mask));
        return;
      }
    }
  }

  void toFullSize(Window window, Mask mask) {
    while (window.level > 0) {
      window = pyramid_.finer(window);
      Plane<uint8_t> marks(window.width(), window.height());
      Mask guess(window.width(), window.height());
      team_.forEachBand(guess.width, guess.height, [&](int top, int bottom) {
        const Plane<uint8_t> bandMarks = constraints(window.within({0, top, guess.width, bottom}));
        Mask band = doubled(mask, guess.width, bottom - top, top);
        imposeMarks(band, bandMarks);
        marks.paste(bandMarks, 0, top);
        guess.paste(band, 0, top);
      });
      mask = refine(pyramid_, window, std::move(guess), marks, Adjustments(options_), team_,
                    levelShare(progress_.part(0.3, 0.95), window.level));
    }
    if (window.area == pyramid_.bounds()) {
      result_.mask = std::move(mask);
    } else {
      result_.mask = Mask(pyramid_.bounds().width(), pyramid_.bounds().height());
      for (const Run& run : objectRuns_) result_.mask.fill(run.bounds(), 255);
      result_.mask.paste(mask, window.area.left, window.area.top);
    }
  }

  /// Object marks outside the box win, and spread as a correction would.
  void growOutsideBox(const Rect& box) {
    const Window marked{0, objectBounds_};
    Patch outside{whereMarked(evidence_.marks.crop(marked.area), objectMark), marked.area};
    outside.values.fill(marked.touching(box), 0);
    for (const Run& run : findRuns(outside.values)) result_.mask.fill(marked.toLevel(run.bounds()), 0);
    const Patch patch = correct(pyramid_, evidence_, result_.mask, outside, objectMark, options_, team_,
                                progress_.part(0.95, 1));
    result_.mask.paste(patch.values, patch.area.left, patch.area.top);
  }

  const Pyramid& pyramid_;
  const Score& score_;
  const Evidence& evidence_;
  const CutoutOptions& options_;
  Team& team_;
  Progress progress_;
  uint8_t present_ = 0;  ///< The bitwise or of all marks.
  std::vector<Run> objectRuns_;
  Rect objectBounds_;
  CutoutResult result_;
};

}  // namespace

CutoutResult automaticCut(const Pyramid& pyramid, const Score& score, const Evidence& evidence,
                          const CutoutOptions& options, Team& team, const Progress& progress) {
  return AutomaticCut(pyramid, score, evidence, options, team, progress).run();
}

}  // namespace histocut
