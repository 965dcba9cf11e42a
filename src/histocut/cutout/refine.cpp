#include "histocut/cutout/refine.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "histocut/core/math.hpp"
#include "histocut/cutout/evidence.hpp"
#include "histocut/image/blur.hpp"
#include "histocut/image/contrast.hpp"
#include "histocut/image/runs.hpp"

namespace histocut {
namespace {

constexpr int tileSize = 40;
constexpr int overlap = 8;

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
  static constexpr int maxVisits = 2;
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

}  // namespace

Refiner::Refiner(const Pyramid& pyramid, Scene& scene, ColorShares shares)
    : pyramid_(pyramid), scene_(scene), shares_(std::move(shares)) {}

Mask Refiner::refine(const Window& window, const Mask& guess, const Plane<uint8_t>& marks,
                     const Progress& progress) {
  TileQueue queue(guess.width, guess.height);
  for (int top = 0; top < guess.height; top += tileSize) {
    for (int left = 0; left < guess.width; left += tileSize) {
      const Rect tile{left, top, left + tileSize, top + tileSize};
      if (isOpen(guess, marks, tile.grown(2).intersection(guess.bounds()))) queue.addTouching(tile);
    }
  }

  Mask mask = guess;
  double done = 0;
  for (int solved = 1; !queue.empty(); ++solved) {
    const Rect core = queue.take();
    const Rect tile = core.grown(overlap).intersection(guess.bounds());
    const Mask cut = solveTile({window.level, tile.shifted(window.area.left, window.area.top)},
                               guess.crop(tile), marks.crop(tile));
    mask.paste(cut.crop(core.shifted(-tile.left, -tile.top)), core.left, core.top);
    if (solved % 64 == 0) progress.report(done = std::max(done, queue.fractionDone()));
  }
  return mask;
}

/// The log-likelihood ratio under histograms of this tile's two sides, backed by those of the scene.
Plane<float> Refiner::colorGains(const Pixels& pixels, const Plane<float>& side) {
  const Plane<uint8_t> bins = scene_.palette.binsOf(pixels);
  const int size = scene_.palette.size();
  std::array<std::array<float, Palette::maxSize>, 2> counts{};
  for (size_t i = 0; i < bins.data.size(); i += 3) {
    const float sureness = pixels.data[i] == transparent ? 0 : side.data[i] * side.data[i];
    counts[side.data[i] > 0 ? 1 : 0][bins.data[i]] += sureness;
  }
  std::array<std::array<float, Palette::maxSize>, 2> shares{};
  for (int s = 0; s < 2; ++s) {
    scene_.palette.smooth(counts[s].data(), shares[s].data());
    float total = refinement.globalShare;
    for (int bin = 0; bin < size; ++bin) total += counts[s][bin];
    for (int bin = 0; bin < size; ++bin)
      shares[s][bin] = (shares[s][bin] + refinement.globalShare * shares_[s][bin]) / total;
  }
  std::array<float, Palette::maxSize> gainOfBin{};
  for (int bin = 0; bin < size; ++bin) {
    const float floor = refinement.floor * (shares[0][bin] + shares[1][bin]) + 1e-4F;
    gainOfBin[bin] = quickLog((shares[1][bin] + floor) / (shares[0][bin] + floor));
  }
  Plane<float> gains(pixels.width, pixels.height);
  for (size_t i = 0; i < bins.data.size(); ++i) gains.data[i] = gainOfBin[bins.data[i]];
  return gains;
}

Mask Refiner::solveTile(const Window& tile, const Mask& guess, Plane<uint8_t> marks) {
  const Adjustments& user = scene_.adjustments;
  const Pixels pixels = toOpponent(pyramid_.read(tile), scene_.recipe.chroma);
  markTransparent(marks, pixels);

  // From -1 deep in the guess's background to 1 deep in its object.
  Plane<float> side(guess.width, guess.height);
  std::ranges::transform(guess.data, side.data.begin(),
                         [](uint8_t value) { return value == 0 ? -1.0F : 1.0F; });
  side = boxBlur(side, roundTo(refinement.radius));

  Plane<float> gains = colorGains(pixels, side);
  const float color = refinement.color * user.color;
  const float inertia = refinement.inertia, limit = refinement.limit;
  for (size_t i = 0; i < gains.data.size(); ++i) {
    const float s = side.data[i];
    gains.data[i] =
        std::abs(s) > 0.999F ? s * unreached : color * gains.data[i] + inertia * s * (1 + limit * s * s);
  }

  const float spread = user.contrast
                           ? refinement.edgeGlobal * scene_.meanSquare +
                                 refinement.edgeLocal * static_cast<float>(meanSquaredDifference(pixels, 4))
                           : unreached;
  const float falloff = 1 / spread;
  const float floor = refinement.edgeFloor;
  CutGraph graph(pixels.width, pixels.height, {refinement.smoothness * user.smoothness, user.connectivity},
                 [&](int y, int direction, float* affinities) {
                   squaredDifferences(pixels, y, direction, affinities);
                   for (int x = 0, end = pixels.width; x < end; ++x) {
                     const float affinity =
                         floor + (1 - floor) * quickExp(-falloff * std::max(affinities[x], 0.0F));
                     affinities[x] = affinities[x] == noNeighbour ? 0 : affinity;
                   }
                 });
  Mask cut = graph.solve(gains, marks);
  dropNewPieces(cut, guess);
  imposeMarks(cut, marks);
  return cut;
}

}  // namespace histocut
