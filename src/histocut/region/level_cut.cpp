#include "histocut/region/level_cut.hpp"

#include <algorithm>
#include <utility>

namespace histocut::detail::region {
namespace {

/// A tile reaches this far beyond its cell, so that the boundary is not pinned where cells meet.
constexpr int tileMargin = 4;
/// In one cut, the boundary moves no further than this but for pixels that favour the other side.
constexpr int bandRadius = 2;
/// A cut that changes this many pixels has moved the boundary far enough to be worth another.
constexpr int muchChange = 48;

/// Removes the islands and fills the holes that have no counterpart in the mask before. Colours alone are no
/// reason for a new piece.
void dropNewPieces(Mask& mask, const Mask& before) {
  keepPiecesTouching(mask, before);
  const Pieces gaps(inverted(mask));
  gaps.paintAllBut(gaps.touching(inverted(before)), mask, 255);
}

/// The value of the cell that a tile surrounds.
uint8_t& cellOf(const Rect& tile, Mask& cells) {
  return cells((tile.left + tileMargin) / cellSize, (tile.top + tileMargin) / cellSize);
}

}  // namespace

LevelCut::LevelCut(const RegionEnergy& energy, const Window& window, Mask& mask, const Plane<uint8_t>& marks,
                   Team& team)
    : energy_(energy),
      window_(window),
      mask_(mask),
      marks_(marks),
      team_(team),
      slopes_(divideUp(mask.width, cellSize), divideUp(mask.height, cellSize)),
      waiting_(slopes_.width, slopes_.height, 255),
      changed_(slopes_.width, slopes_.height) {}

void LevelCut::fitHistograms(const Mask& wanted) {
  const std::vector<Run> runs = findRuns(wanted);
  const ColorModel& colors = energy_.colors();
  team_.forEach(static_cast<int>(runs.size()), [&](int index, int) {
    const auto [row, first, last] = runs[index];
    for (int column = first; column < last; ++column) {
      if (!slopes_(column, row).empty()) continue;
      const Rect cell = cellAt(column, row, mask_.bounds());
      slopes_(column, row) =
          colors.slopes(colors.count(energy_.pyramid().read(window_.within(cell)), mask_.crop(cell)));
    }
  });
}

Plane<float> LevelCut::gainsIn(const Rect& part, const Pixels& pixels) const {
  const Plane<Palette::Bin> bins = energy_.colors().binsOf(pixels);
  Plane<float> gains = energy_.linearGains(window_.within(part), bins);
  const float weight = energy_.weights().local;
  const Rect cells = cellsOver(part);
  for (int y = 0; y < gains.height; ++y) {
    float* gain = gains.row(y);
    const Palette::Bin* bin = bins.row(y);
    for (int column = cells.left, x = 0; column < cells.right; ++column) {
      const float* slopes = slopes_(column, (part.top + y) / cellSize).data();
      for (const int end = std::min((column + 1) * cellSize, part.right) - part.left; x < end; ++x)
        gain[x] += weight * slopes[bin[x]];
    }
  }
  return gains;
}

LevelCut::Change LevelCut::cut(const Rect& tile, bool nearBoundaryOnly) {
  const Mask before = mask_.crop(tile);
  const Pixels pixels = energy_.pyramid().read(window_.within(tile));
  const Plane<float> gains = gainsIn(tile, pixels);

  // The tile's rim is held, where the mask goes on beyond it.
  Mask free(tile.width(), tile.height());
  free.fill({tile.left == 0 ? 0 : 1, tile.top == 0 ? 0 : 1, free.width - (tile.right == mask_.width ? 0 : 1),
             free.height - (tile.bottom == mask_.height ? 0 : 1)},
            255);
  Mask band(free.width, free.height, 255);
  if (nearBoundaryOnly) {
    std::ranges::transform(dilated(before, bandRadius).data, dilated(inverted(before), bandRadius).data,
                           band.data.begin(), std::bit_and());
  }
  const Mask favoured = above(gains);
  Plane<uint8_t> fixed = marks_.crop(tile);
  for (size_t i = 0; i < fixed.data.size(); ++i) {
    const uint8_t side = before.data[i];
    free.data[i] &= (band.data[i] | (favoured.data[i] ^ side)) & (fixed.data[i] == unmarked ? 255 : 0);
    fixed.data[i] = free.data[i] != 0 ? unmarked : side != 0 ? objectMark : backgroundMark;
  }
  const Rect freeBounds = boundsOf(free);
  if (freeBounds.empty()) return {};
  const Rect graphArea = freeBounds.grown(1).intersection(free.bounds());

  Mask after = before;
  after.paste(energy_.graph(window_.level, pixels.crop(graphArea))
                  .solve(gains.crop(graphArea), fixed.crop(graphArea)),
              graphArea.left, graphArea.top);
  dropNewPieces(after, before);
  mask_.paste(after, tile.left, tile.top);

  Change change;
  std::ranges::transform(after.data, before.data, after.data.begin(), std::bit_xor());
  for (const Run& run : findRuns(after)) {
    change.pixels += run.right - run.left;
    change.bounds = change.bounds.hull(run.bounds().shifted(tile.left, tile.top));
  }
  return change;
}

void LevelCut::record(const Change& change) {
  if (change.pixels == 0) return;
  const Rect cells = cellsOver(change.bounds);
  slopes_.fill(cells, {});
  changed_.fill(cellsOver(change.bounds.grown(1).intersection(mask_.bounds())), 255);
}

void LevelCut::cutAll() {
  fitHistograms(waiting_);
  record(cut(mask_.bounds(), false));
}

/// Every other cell of every other row goes first, and so on, since those can be cut at once.
std::vector<Rect> LevelCut::tilesToCut(const Mask& cells) const {
  Mask wanted = cells;
  team_.forEachRow(std::min(mask_.width, 1 << 16) * cellSize, cells.height, [&](int row) {
    for (int column = 0; column < cells.width; ++column) {
      if (cells(column, row) == 0) continue;
      const Rect near = cellAt(column, row, mask_.bounds()).grown(1).intersection(mask_.bounds());
      const auto [hasBackground, hasObject] = sidesIn(mask_, near);
      const auto hasUnmarked = [&] { return sidesIn(marks_, near).first; };
      wanted(column, row) = hasBackground && hasObject && hasUnmarked();
    }
  });
  std::vector<Rect> tiles;
  for (int set = 0; set < 4; ++set) {
    for (int row = set / 2; row < cells.height; row += 2) {
      for (int column = set % 2; column < cells.width; column += 2) {
        if (wanted(column, row) != 0)
          tiles.push_back(cellAt(column, row, mask_.bounds()).grown(tileMargin).intersection(mask_.bounds()));
      }
    }
  }
  return tiles;
}

void LevelCut::cutTiles(const Progress& progress) {
  const Mask none(waiting_.width, waiting_.height);
  changed_ = none;
  Mask cells = std::exchange(waiting_, none);
  Mask visited = none;
  // A thin part that runs out of a tile is followed into cells that had no boundary.
  for (Progress left = progress;; left = left.part(0.8, 1)) {
    const std::vector<Rect> tiles = tilesToCut(cells);
    if (tiles.empty()) return;
    Mask wanted = none;
    for (const Rect& tile : tiles) {
      wanted.fill(cellsOver(tile), 255);
      cellOf(tile, visited) = 255;
    }
    fitHistograms(wanted);
    std::vector<Change> changes(tiles.size());
    team_.forEachArea(tiles, 0, [&](int i, int) { changes[i] = cut(tiles[i], true); },
                      {left.part(0, 0.8), 64});
    cells = none;
    for (size_t i = 0; i < tiles.size(); ++i) {
      record(changes[i]);
      if (changes[i].pixels > 0) cells.fill(cellsOver(changes[i].bounds), 255);
      if (changes[i].pixels >= muchChange) cellOf(tiles[i], waiting_) = 255;
    }
    for (size_t i = 0; i < cells.data.size(); ++i) cells.data[i] &= ~visited.data[i];
  }
}

bool LevelCut::isSettled() const {
  return boundsOf(waiting_).empty();
}

}  // namespace histocut::detail::region
