#include "histocut/cutout/refine.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "histocut/core/math.hpp"
#include "histocut/cutout/appearance.hpp"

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
  explicit TileQueue(const Rect& bounds)
      : bounds_(bounds), states_(divideUp(bounds.right, tileSize), divideUp(bounds.bottom, tileSize)) {}

  Rect tileAt(int column, int row) const {
    return bounds_.intersection(
        {column * tileSize, row * tileSize, (column + 1) * tileSize, (row + 1) * tileSize});
  }

  void addTouching(const Rect& area) {
    const Rect pixels = area.intersection(bounds_);
    if (pixels.empty()) return;
    for (int row = pixels.top / tileSize; row <= (pixels.bottom - 1) / tileSize; ++row) {
      for (int column = pixels.left / tileSize; column <= (pixels.right - 1) / tileSize; ++column) {
        State& state = states_(column, row);
        if (state.waiting || state.visits == maxVisits) continue;
        state.waiting = true;
        ++state.visits;
        tiles_.push_back(tileAt(column, row));
      }
    }
  }

  bool empty() const { return tiles_.empty(); }
  std::vector<Rect> takeAll() { return std::exchange(tiles_, {}); }
  void markSolved(const Rect& tile) { states_(tile.left / tileSize, tile.top / tileSize).waiting = false; }

 private:
  static constexpr int maxVisits = 3;
  struct State {
    bool waiting = false;
    uint8_t visits = 0;
  };

  Rect bounds_;
  Plane<State> states_;
  std::vector<Rect> tiles_;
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

Mask solveTile(const Pixels& pixels, const LevelColors& colors, const Adjustments user, const Mask& guess,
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
  GridCut graph(pixels.width, pixels.height, {recipe.edges.smoothness * user.smoothness, user.connectivity},
                [&](int y, int direction, float* affinities) {
                  squaredDifferences(pixels, y, direction, affinities);
                  toAffinities(affinities, pixels.width, recipe.edges.floor, [=](int) { return spread; });
                });
  Mask cut = graph.solve(gains, marks);
  dropNewPieces(cut, guess);
  imposeMarks(cut, marks);
  return cut;
}

/// Solves one tile of `mask` in place. Returns where a thin part that was found beyond the band leaves the
/// tile.
std::vector<Run> refineTile(const Pyramid& pyramid, const Window& window, const Rect& core, Mask& mask,
                            const Plane<uint8_t>& marks, const LevelColors& colors, const Adjustments& user) {
  const Rect tile = core.grown(overlap).intersection(mask.bounds());
  const Rect coreInTile = core.shifted(-tile.left, -tile.top);
  const Mask guess = mask.crop(tile);
  const Plane<float> sides = blurredSides(guess);
  Mask cut =
      solveTile(toOpponent(pyramid.read(window.within(tile))), colors, user, guess, sides, marks.crop(tile));
  mask.paste(cut.crop(coreInTile), core.left, core.top);

  for (size_t i = 0; i < cut.data.size(); ++i)
    cut.data[i] = isBeyondBand(sides.data[i]) ? cut.data[i] ^ guess.data[i] : 0;
  cut.fill(coreInTile, 0);
  std::vector<Run> exits = findRuns(cut);
  for (Run& run : exits) run = {run.y + tile.top, run.left + tile.left, run.right + tile.left};
  return exits;
}

}  // namespace

Mask refine(const Pyramid& pyramid, const Window& window, Mask mask, const Plane<uint8_t>& marks,
            const Adjustments& user, Team& team, const Progress& progress) {
  TileQueue queue(mask.bounds());
  Mask open(divideUp(mask.width, tileSize), divideUp(mask.height, tileSize));
  std::vector<Rect> objectInRow(open.height);
  team.forEachRow(std::min(mask.width, 1 << 16) * tileSize, open.height, [&](int row) {
    const Rect first = queue.tileAt(0, row);
    const MaskView strip{{mask.row(first.top), mask.row(first.bottom)}, mask.width, first.height()};
    objectInRow[row] = boundsOf(strip).shifted(0, first.top);
    for (int column = 0; column < open.width; ++column)
      open(column, row) = isOpen(mask, marks, queue.tileAt(column, row).grown(2).intersection(mask.bounds()));
  });
  // Every other tile of every other row goes first, and so on, since those can be solved at once.
  for (int set = 0; set < 4; ++set) {
    for (int row = set / 2; row < open.height; row += 2) {
      for (int column = set % 2; column < open.width; column += 2) {
        if (open(column, row) != 0) queue.addTouching(queue.tileAt(column, row));
      }
    }
  }
  if (queue.empty()) return mask;

  Rect object;
  for (const Rect& part : objectInRow) object = object.hull(part);
  const LevelColors colors(pyramid, window, mask, object);
  for (Progress left = progress; !queue.empty(); left = left.part(0.8, 1)) {
    const std::vector<Rect> tiles = queue.takeAll();
    std::vector<std::vector<Run>> exits(tiles.size());
    const auto solve = [&](int i, int) {
      exits[i] = refineTile(pyramid, window, tiles[i], mask, marks, colors, user);
    };
    team.forEachArea(tiles, overlap, solve, {left.part(0, 0.8), 64});
    // Thin parts are followed into the tiles that they enter, unless those were solved afterwards.
    for (size_t i = 0; i < tiles.size(); ++i) {
      queue.markSolved(tiles[i]);
      for (const Run& run : exits[i]) queue.addTouching(run.bounds());
    }
  }
  return mask;
}

}  // namespace histocut
