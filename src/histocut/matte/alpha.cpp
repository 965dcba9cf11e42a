#include "histocut/matte/alpha.hpp"

#include <memory>

#include "histocut/matte/laplacian.hpp"
#include "histocut/matte/prior.hpp"

namespace histocut::matting {
namespace {

/// Tiles overlap, and the later one solves the strip again, so that no seam shows.
constexpr int tileStep = Tile::size - 8;

/// The coarsest level starts from nothing, and the others from its result.
constexpr int coldIterations = 200;
constexpr int warmIterations = 25;

/// A quadratic energy leaves a faint veil over the background and faint holes in the object. Stretching alpha
/// by 4% about its middle clears both.
void removeHaze(Level& level, const Rect& area) {
  for (int y = area.top; y < area.bottom; ++y) {
    uint8_t* alpha = level.alpha.row(y);
    for (int x = area.left; x < area.right; ++x) alpha[x] = std::clamp((alpha[x] * 266 - 1147) >> 8, 0, 255);
  }
}

/// However faint a thin part or a slit is in the image, its middle stays on the mask's side of one half.
void keepRidges(Level& level, const Rect& area) {
  for (int y = area.top; y < area.bottom; ++y) {
    const uint8_t* pixels = level.pixel(0, y);
    uint8_t* alpha = level.alpha.row(y);
    for (int x = area.left; x < area.right; ++x) {
      const uint8_t pixelRole = pixels[4 * x + 3];
      if ((pixelRole & role::ridge) == 0) continue;
      alpha[x] = (pixelRole & role::object) != 0 ? std::max<uint8_t>(alpha[x], 128)
                                                 : std::min<uint8_t>(alpha[x], 127);
    }
  }
}

class PyramidSolver {
 public:
  PyramidSolver(const SampleMap& object, const SampleMap& background)
      : object_(object), background_(background) {}

  void solve(Level& level, int scale, const Progress& progress) {
    std::vector<Rect> areas;
    for (int top = 0; top < level.height(); top += tileStep) {
      for (int left = 0; left < level.width(); left += tileStep) {
        const Rect area = Rect{left, top, left + tileStep, top + tileStep}.intersection(level.alpha.bounds());
        if (countUnknown(level, area) > 0) areas.push_back(area);
      }
    }
    if (areas.empty()) return;

    constexpr double coarserShare = 0.3;
    const bool isCoarsest = std::max(level.width(), level.height()) <= tileStep;
    if (!isCoarsest) {
      Level coarse = halved(level);
      solve(coarse, 2 * scale, progress.part(0, coarserShare));
      for (const Rect& area : areas) startFromCoarser(level, area, coarse);
    }
    for (size_t i = 0; i < areas.size(); ++i) {
      tile_.read(level, areas[i].left, areas[i].top);
      estimatePrior(tile_, scale, level.alpha.bounds().area(), object_, background_);
      laplacian_.solve(tile_, isCoarsest ? coldIterations : warmIterations);
      tile_.write(level);
      progress.part(coarserShare, 1).report(static_cast<double>(i + 1) / static_cast<double>(areas.size()));
    }
    if (scale > 1) return;
    for (const Rect& area : areas) {
      removeHaze(level, area);
      keepRidges(level, area);
    }
  }

 private:
  const SampleMap& object_;
  const SampleMap& background_;
  Tile tile_;
  LaplacianSolver laplacian_;
};

void fillUnknown(Level& level, uint8_t alpha) {
  for (size_t i = 0; i < level.alpha.data.size(); ++i) {
    if ((level.image.data[4 * i + 3] & role::unknown) != 0) level.alpha.data[i] = alpha;
  }
}

}  // namespace

void estimateAlpha(Level& level, const Progress& progress) {
  const SampleMap object(level, role::object);
  const SampleMap background(level, role::background);
  if (object.empty() || background.empty()) {
    fillUnknown(level, object.empty() ? 0 : 255);
    return;
  }
  std::make_unique<PyramidSolver>(object, background)->solve(level, 1, progress);
}

}  // namespace histocut::matting
