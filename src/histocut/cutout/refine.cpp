#include "histocut/cutout/refine.hpp"

#include <algorithm>
#include <cmath>

#include "histocut/core/math.hpp"
#include "histocut/cutout/appearance.hpp"
#include "histocut/cutout/evidence.hpp"
#include "histocut/cutout/level_colors.hpp"
#include "histocut/image/blur.hpp"
#include "histocut/image/contrast.hpp"
#include "histocut/image/runs.hpp"

namespace histocut {
namespace {

constexpr int tileSize = 40;
constexpr int overlap = 8;
constexpr int bandRadius = 3;

/// From -1 deep in the background to 1 deep in the object; the band is where it is neither.
Plane<float> blurredSides(const Mask& mask) {
  Plane<float> sides = boxBlur(beliefIn(mask), bandRadius);
  for (float& side : sides.data) side = 2 * side - 1;
  return sides;
}

bool isBeyondBand(float side) {
  return std::abs(side) > 0.99F;
}

/// The tiles that wait to be solved, each at most `maxVisits` times.
class TileQueue {
 public:
  TileQueue(int width, int height)
      : bounds_{0, 0, width, height}, states_(divideUp(width, tileSize), divideUp(height, tileSize)) {}

  void addTouching(const Rect& area) {
    const Rect pixels = area.intersection(bounds_);
    if (pixels.empty()) return;
    for (int row = pixels.top / tileSize; row <= (pixels.bottom - 1) / tileSize; ++row) {
      for (int column = pixels.left / tileSize; column <= (pixels.right - 1) / tileSize; ++column) {
        State& state = states_(column, row);
        if (state.waiting || state.visits == maxVisits) continue;
        state.waiting = true;
        ++state.visits;
        tiles_.push_back(
            Rect{column * tileSize, row * tileSize, (column + 1) * tileSize, (row + 1) * tileSize}
                .intersection(bounds_));
      }
    }
  }

  bool empty() const { return next_ == tiles_.size(); }
  double fractionDone() const { return static_cast<double>(next_) / static_cast<double>(tiles_.size()); }

  Rect take() {
    const Rect tile = tiles_[next_++];
    states_(tile.left / tileSize, tile.top / tileSize).waiting = false;
    return tile;
  }

 private:
  static constexpr int maxVisits = 3;
  struct State {
    bool waiting = false;
    uint8_t visits = 0;
  };

  Rect bounds_;
  Plane<State> states_;
  std::vector<Rect> tiles_;
  size_t next_ = 0;
};

/// Whether the area has a boundary, and any pixel that may change.
bool isOpen(const Mask& mask, const Plane<uint8_t>& marks, const Rect& area) {
  uint8_t any = 0;
  uint8_t all = 255;
  uint8_t lowestMark = 255;
  const int width = area.width();
  for (int y = area.top; y < area.bottom; ++y) {
    const uint8_t* side = mask.row(y) + area.left;
    for (int x = 0; x < width; ++x) {
      any |= side[x];
      all &= side[x];
    }
  }
  if (any == all) return false;
  for (int y = area.top; y < area.bottom; ++y) {
    const uint8_t* mark = marks.row(y) + area.left;
    for (int x = 0; x < width; ++x) lowestMark = std::min(lowestMark, mark[x]);
  }
  return lowestMark == unmarked;
}

Mask inverted(Mask mask) {
  for (uint8_t& side : mask.data) side = ~side;
  return mask;
}

/// Removes the islands and fills the holes that have no counterpart in the guess.
void dropNewPieces(Mask& mask, const Mask& guess) {
  keepPiecesTouching(mask, guess);
  const Pieces gaps(inverted(mask));
  gaps.paintAllBut(gaps.touching(inverted(guess)), mask, 255);
}

Mask solveTile(const Pixels& pixels, LevelColors& colors, const Adjustments user, const Mask& guess,
               const Plane<float>& sides, const Plane<uint8_t>& marks) {
  const RefinementRecipe recipe = refinementRecipe;

  // Beyond the band, a pixel is free only if it has the other side's colour and its surroundings do not:
  // it is then part of something too thin for the coarser level to have judged.
  auto [gains, thin] = colors.gainsIn(pixels, sides);
  for (size_t i = 0; i < thin.data.size(); ++i)
    thin.data[i] += recipe.thinNearby * (gains.data[i] - thin.data[i]);
  const Plane<float> surroundings = boxBlur(thin, bandRadius);
  for (size_t i = 0; i < gains.data.size(); ++i) {
    const float side = sides.data[i];

    const float inBand =
        recipe.color * user.color * gains.data[i] + recipe.inertia * side * (1 + side * side) / 2;
    const float thinness =
        -side * thin.data[i] - std::max(-side * surroundings.data[i], 0.0F) - recipe.thinThreshold;
    const float beyondBand = thinness > -1 ? -side * recipe.thinWeight * thinness : side * unreached;
    gains.data[i] = isBeyondBand(side) ? beyondBand : inBand;
  }

  const auto nearby = static_cast<float>(meanSquaredDifference(pixels, 4));
  const float spread =
      user.contrast ? recipe.edges.overallSpread * colors.meanSquare() + recipe.edges.nearbySpread * nearby
                    : unreached;
  CutGraph graph(pixels.width, pixels.height, {recipe.edges.smoothness * user.smoothness, user.connectivity},
                 [&](int y, int direction, float* affinities) {
                   squaredDifferences(pixels, y, direction, affinities);
                   toAffinities(affinities, pixels.width, recipe.edges.floor, [=](int) { return spread; });
                 });
  Mask cut = graph.solve(gains, marks);
  dropNewPieces(cut, guess);
  imposeMarks(cut, marks);
  return cut;
}

}  // namespace

Mask refine(const Pyramid& pyramid, const Window& window, Mask mask, const Plane<uint8_t>& marks,
            const Adjustments& user, const Progress& progress) {
  TileQueue queue(mask.width, mask.height);
  for (int top = 0; top < mask.height; top += tileSize) {
    for (int left = 0; left < mask.width; left += tileSize) {
      const Rect tile{left, top, left + tileSize, top + tileSize};
      if (isOpen(mask, marks, tile.grown(2).intersection(mask.bounds()))) queue.addTouching(tile);
    }
  }

  if (queue.empty()) return mask;

  LevelColors colors(pyramid, window, mask);
  double done = 0;
  for (int solved = 1; !queue.empty(); ++solved) {
    const Rect core = queue.take();
    const Rect tile = core.grown(overlap).intersection(mask.bounds());
    const Rect coreInTile = core.shifted(-tile.left, -tile.top);
    const Mask guess = mask.crop(tile);
    const Plane<float> sides = blurredSides(guess);
    const Pixels pixels =
        toOpponent(pyramid.read({window.level, tile.shifted(window.area.left, window.area.top)}));
    Mask cut = solveTile(pixels, colors, user, guess, sides, marks.crop(tile));
    mask.paste(cut.crop(coreInTile), core.left, core.top);

    // A thin part that was found beyond the band is followed into the tiles that it enters.
    for (size_t i = 0; i < cut.data.size(); ++i)
      cut.data[i] = isBeyondBand(sides.data[i]) ? cut.data[i] ^ guess.data[i] : 0;
    cut.fill(coreInTile, 0);
    for (const Run& run : findRuns(cut)) queue.addTouching(run.bounds().shifted(tile.left, tile.top));
    if (solved % 64 == 0) {
      done = std::max(done, queue.fractionDone());
      progress.report(done);
    }
  }
  return mask;
}

}  // namespace histocut
