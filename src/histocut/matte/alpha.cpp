#include "histocut/matte/alpha.hpp"

#include <array>
#include <memory>

#include "histocut/matte/laplacian.hpp"
#include "histocut/matte/prior.hpp"

namespace histocut::detail::matting {
namespace {

/// Tiles overlap, and the later one solves the strip again, so that no seam shows.
constexpr int tileStep = Tile::size - 8;

/// The coarsest level starts from nothing, and the others from its result.
constexpr int coldIterations = 200;
constexpr int warmIterations = 25;
constexpr int polishingIterations = 8;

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

/// In a small photo a strand can be too fine to show at the coarser level, so there nothing is settled.
void takeFromCoarser(Level& level, const Rect& area, const Level& coarse) {
  constexpr int blockSize = 8;
  constexpr size_t smallPixels = 1'000'000;
  if (level.alpha.data.size() <= smallPixels) return startFromCoarser(level, area, coarse);
  for (int top = area.top; top < area.bottom; top += blockSize) {
    for (int left = area.left; left < area.right; left += blockSize) {
      const Rect block = Rect{left, top, left + blockSize, top + blockSize}.intersection(area);
      if (hasUnknown(level, block) && !settleFromCoarser(level, block, coarse))
        startFromCoarser(level, block, coarse);
    }
  }
}

class PyramidSolver {
 public:
  PyramidSolver(const SampleMap& object, const SampleMap& background, Team& team)
      : object_(object), background_(background), team_(team), scratch_(team.size()) {}

  void solve(Level& level, int scale, const Progress& progress) {
    std::vector<Rect> areas;
    for (int top = 0; top < level.height(); top += tileStep) {
      for (int left = 0; left < level.width(); left += tileStep) {
        const Rect area = Rect{left, top, left + tileStep, top + tileStep}.intersection(level.alpha.bounds());
        if (hasUnknown(level, area)) areas.push_back(area);
      }
    }
    if (areas.empty()) return;

    constexpr double coarserShare = 0.3;
    const bool isCoarsest = std::max(level.width(), level.height()) <= tileStep;
    if (!isCoarsest) {
      Level coarse = halved(level, team_);
      solve(coarse, 2 * scale, progress.part(0, coarserShare));
      team_.forEach(static_cast<int>(areas.size()),
                    [&](int i, int) { takeFromCoarser(level, areas[i], coarse); });
      std::erase_if(areas, [&](const Rect& area) { return !hasUnknown(level, area); });
    }
    const int iterations = isCoarsest                                     ? coldIterations
                           : level.alpha.bounds().area() > detailedPixels ? polishingIterations
                                                                          : warmIterations;
    const auto solveTile = [&](int i, int member) {
      if (!scratch_[member]) scratch_[member] = std::make_unique<Scratch>();
      auto& [tile, laplacian] = *scratch_[member];
      tile.read(level, areas[i].left, areas[i].top);
      estimatePrior(tile, scale, level.alpha.bounds().area(), object_, background_);
      laplacian.solve(tile, iterations);
      tile.write(level);
    };
    team_.forEachArea(areas, Tile::size - tileStep + Tile::rimColumns, solveTile,
                      {progress.part(coarserShare, 1)});
    if (scale > 1) return;
    team_.forEach(static_cast<int>(areas.size()), [&](int i, int) {
      removeHaze(level, areas[i]);
      keepRidges(level, areas[i]);
    });
  }

 private:
  struct Scratch {
    Tile tile;
    LaplacianSolver laplacian;
  };

  const SampleMap& object_;
  const SampleMap& background_;
  Team& team_;
  std::vector<std::unique_ptr<Scratch>> scratch_;  ///< For each member of the team.
};

void fillUnknown(Level& level, uint8_t alpha) {
  for (size_t i = 0; i < level.alpha.data.size(); ++i) {
    if ((level.image.data[4 * i + 3] & role::unknown) != 0) level.alpha.data[i] = alpha;
  }
}

}  // namespace

void estimateAlpha(Level& level, Team& team, const Progress& progress) {
  std::array<std::unique_ptr<SampleMap>, 2> maps;
  team.forEach(2, [&](int i, int) {
    maps[i] = std::make_unique<SampleMap>(level, i == 0 ? role::object : role::background);
  });
  const SampleMap& object = *maps[0];
  const SampleMap& background = *maps[1];
  if (object.empty() || background.empty()) {
    fillUnknown(level, object.empty() ? 0 : 255);
    return;
  }
  PyramidSolver(object, background, team).solve(level, 1, progress);
}

}  // namespace histocut::detail::matting
