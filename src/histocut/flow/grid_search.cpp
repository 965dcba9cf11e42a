#include "histocut/flow/grid_search.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace histocut::detail::grid {
namespace {

static_assert(std::endian::native == std::endian::little);

/// A smaller level is over before threads could share it.
constexpr int leastSharedTiles = 300;

/// Sets the heights of a tile's pixels, which are `cutOff` until then.
[[gnu::always_inline]] inline void label(Height* corner, int stride, uint64_t pixels, Height height) {
#pragma GCC unroll 8
  for (int row = 0; row < lanes; ++row) {
    constexpr simd::U16x8 laneBit{1, 2, 4, 8, 16, 32, 64, 128};
    const auto bits = static_cast<uint16_t>(pixels >> (row / 2 * 16));
    const auto elsewhere = (bits & (laneBit << (row % 2 * 8))) == 0;
    Height* at = corner + row * stride * lanes;
    simd::store(at, simd::load<simd::U16x8>(at) & (std::bit_cast<simd::U16x8>(elsewhere) | height));
  }
}

}  // namespace

TileSearch::TileSearch(Frame& frame) : frame_(frame), search_(frame.tileCount()) {
  tiles_.nodes.resize(search_.size());
  tiles_.arcs.resize(search_.size() * frame.directions);
}

TileSearch::~TileSearch() = default;

bool TileSearch::relabel(Team& team, Refresh refresh) {
  search(team, refresh, 1);
  return queueLiveExcess();
}

int64_t TileSearch::excessBalance(Team& team, Refresh refresh) {
  if (!frame_.hubs.empty()) tiles_.hubLinks.resize(search_.size());
  team.forEachRow(frame_.width * lanes, frame_.tileRows, [&](int row) { refresh(tiles_, row); });
  int64_t balance = 0;
  for (const Tiles::Nodes& tile : tiles_.nodes)
    balance += std::popcount(tile.excess & tile.free) - std::popcount(tile.deficit & tile.free);
  return balance;
}

void TileSearch::writeSourceSide(Team& team, Refresh refresh, uint8_t mark, uint8_t* side) {
  std::ranges::fill(frame_.touched, 1);
  search(team, refresh, -1);
  const int width = frame_.width;
  team.forEachRow(width, frame_.rows(), [&](int row) {
    const int padded = frame_.paddedRow(row);
    uint8_t* const to = side + static_cast<size_t>(row) * width;
    for (int x = 0, tile = frame_.tileRowStart(padded / lanes); x < width; x += lanes, ++tile) {
      const uint64_t pixels =
          tiles_.nodes[tile].tiedToSource | (tiles_.nodes[tile].free & ~search_[tile].unseen);
      // Bit i of the row moves to byte i.
      constexpr uint64_t ones = 0x0101010101010101;
      const uint64_t spread = (pixels >> (padded % lanes * lanes) & 0xff) * ones & 0x8040201008040201;
      const uint64_t bytes = ((spread + 0x7f * ones) >> 7 & ones) * mark;
      if (x + lanes <= width) {
        simd::store(to + x, bytes);
      } else {
        for (int i = 0; x + i < width; ++i) to[x + i] = static_cast<uint8_t>(bytes >> (8 * i));
      }
    }
  });
}

/// Makes the deficits the first level. With a `side` of −1, those are the hubs that have excess.
void TileSearch::start(Team& team, Refresh refresh, int side) {
  const int stride = frame_.stride;
  team.forEachRow(frame_.width * lanes, frame_.tileRows, [&](int row) {
    const int firstBlock = frame_.firstBlockOf(row);
    refresh(tiles_, row);
    std::fill_n(&frame_.heights[firstBlock * lanes], stride * lanes * lanes, cutOff);
    for (int column = 0, index = frame_.tileRowStart(row); column + 1 < stride; ++column, ++index) {
      const auto& tile = tiles_.nodes[index];
      search_[index] = {tile.free & ~tile.deficit, tile.free & tile.deficit, 0, firstBlock + column};
      if (!frame_.hubs.empty()) search_[index].feedsHub = tiles_.hubLinks[index].fromHub;
    }
  });
  if (std::ssize(slabs_) != team.size()) slabs_.clear();
  for (size_t i = slabs_.size(); std::cmp_less(i, team.size()); ++i) {
    // The first slab also takes whole levels, and what the others leave.
    const size_t room = i == 0 ? search_.size() + 1 : search_.size() / team.size() + 2;
    slabs_.push_back(
        {std::make_unique_for_overwrite<Front[]>(room),
         {std::make_unique_for_overwrite<int[]>(room), std::make_unique_for_overwrite<int[]>(room)}});
  }
  for (Slab& slab : slabs_) slab.counts = {};
  int count = 0;
  int* const level = slabs_[0].levels[0].get();
  for (int tile = 0; tile < std::ssize(search_); ++tile) {
    level[count] = tile;
    count += search_[tile].next != 0;
  }
  slabs_[0].counts[0] = count;

  std::ranges::fill(frame_.hubHeights, cutOff);
  for (uint32_t hub = 0; hub < frame_.hubs.size(); ++hub) {
    if (side * frame_.hubs[hub].excess < 0) reachHub(hub, 0);
  }
}

void TileSearch::search(Team& team, Refresh refresh, int side) {
  start(team, refresh, side);
  visits_ = 0;
  Height height = 0;
  for (int turn = 0;; turn ^= 1, height += heightStep) {
    int size = 0;
    for (const Slab& slab : slabs_) size += slab.counts[turn];
    if (size == 0 && nextHubs_.empty()) return;
    visits_ += size;
    const int count = size >= leastSharedTiles ? team.size() : 1;
    if (count > 1) {
      team.forEach(count, [&](int slab, int) { advanceSlab(slab, count, turn, height); });
    } else {
      advanceSlab(0, 1, turn, height);
      for (size_t i = 1; i < slabs_.size(); ++i) slabs_[i].counts[turn ^ 1] = 0;
    }
    if (count > 1 || !frame_.hubs.empty()) advanceRest(count, turn, height);
  }
}

/// Labels a level within one of `count` equal ranges of tiles, and finds the next level there.
void TileSearch::advanceSlab(int index, int count, int turn, Height height) {
  Slab& slab = slabs_[index];
  const int share = count == 1 ? frame_.tileCount() : divideUp(frame_.tileCount(), count);
  const int first = index * share;
  const int rim = count == 1 ? 0 : frame_.tileMargin;
  Search* const searches = search_.data();
  Front* const fronts = slab.fronts.get();
  int inner = 0;
  int leftOver = 0;
  for (const Slab& other : slabs_) {
    for (const int tile : std::span(other.levels[turn].get(), other.counts[turn])) {
      if (tile < first || tile >= first + share) continue;
      const uint64_t pixels = std::exchange(searches[tile].next, 0);
      const bool isLeft =
          tile < first + rim || tile >= first + share - rim || (pixels & searches[tile].feedsHub) != 0;
      fronts[isLeft ? share - ++leftOver : inner++] = {pixels, tile};
    }
  }
  slab.leftOver = leftOver;
  slab.counts[turn ^ 1] = spread({fronts, fronts + inner}, {searches, slab.levels[turn ^ 1].get()}, height);
}

/// Finishes a level: its hubs, and the tiles that the slabs left.
void TileSearch::advanceRest(int count, int turn, Height height) {
  Level next{search_.data(), slabs_[0].levels[turn ^ 1].get(), slabs_[0].counts[turn ^ 1]};
  for (const uint32_t index : nextHubs_) {
    for (const HubPatch& patch : frame_.patchesOf(frame_.hubs[index]))
      next.reach(patch.tile, patch.pixels & tiles_.hubLinks[patch.tile].toHub);
  }
  nextHubs_.clear();
  const int share = divideUp(frame_.tileCount(), count);
  for (const Slab& slab : std::span(slabs_.data(), count)) {
    const std::span<const Front> fronts(slab.fronts.get() + share - slab.leftOver, slab.leftOver);
    next.count = spread(fronts, next, height);
    for (const auto [pixels, tile] : fronts) {
      for (const Search& search = search_[tile]; (pixels & search.feedsHub) != 0;) {
        const int pixel = frame_.pixelOfBit(search.firstBlock, std::countr_zero(pixels & search.feedsHub));
        reachHub(frame_.hubOfPixel[pixel], height + heightStep);
      }
    }
  }
  slabs_[0].counts[turn ^ 1] = next.count;
}

/// Labels pixels with `height`, and adds those that can push to them to `next`. Returns its new count.
template <int Directions>
[[gnu::noinline]] int TileSearch::spreadAlong(std::span<const Front> fronts, Level next, Height height) {
  Height* const heights = frame_.heights.data();
  const Tiles::Arcs* const allArcs = tiles_.arcs.data();
  const int stride = frame_.stride;
  const int slice = frame_.tileMargin - 2;
  for (const auto [pixels, index] : fronts) {
    label(heights + next.searches[index].firstBlock * lanes, stride, pixels, height);
    const Tiles::Arcs* const arcs = allArcs + Directions * index;
    constexpr uint64_t first = 0x0101010101010101;
    constexpr uint64_t last = first << 7;
    const auto within = [](uint64_t west, uint64_t east) {
      return (west & ~first) >> 1 | (east & ~last) << 1;
    };
    // Spreads sets that have made their horizontal move into one column of tiles.
    const auto reachColumn = [&](int column, uint64_t up, uint64_t level, uint64_t down)
                                 __attribute__((always_inline)) {
                                   next.reach(column - stride, up << 56);
                                   next.reach(column, up >> 8 | level | down << 8);
                                   next.reach(column + stride, down >> 56);
                                 };
    const uint64_t e = pixels & arcs[0].along, w = pixels & arcs[0].against;
    const uint64_t s = pixels & arcs[1].along, n = pixels & arcs[1].against;
    if constexpr (Directions == 4) {
      const uint64_t se = pixels & arcs[2].along, nw = pixels & arcs[2].against;
      const uint64_t sw = pixels & arcs[3].along, ne = pixels & arcs[3].against;
      reachColumn(index - 1, (nw & first) << 7, (w & first) << 7, (sw & first) << 7);
      reachColumn(index, within(nw, ne) | n, within(w, e), within(sw, se) | s);
      reachColumn(index + 1, (ne & last) >> 7, (e & last) >> 7, (se & last) >> 7);
    } else {
      next.reach(index - 1, (w & first) << 7);
      reachColumn(index, n, within(w, e), s);
      next.reach(index + 1, (e & last) >> 7);
    }
    if constexpr (Directions == 3) {
      next.reach(index - slice, pixels & arcs[2].against);
      next.reach(index + slice, pixels & arcs[2].along);
    }
  }
  return next.count;
}

int TileSearch::spread(std::span<const Front> fronts, Level next, Height height) {
  if (frame_.directions == 2) return spreadAlong<2>(fronts, next, height);
  return frame_.directions == 3 ? spreadAlong<3>(fronts, next, height) : spreadAlong<4>(fronts, next, height);
}

void TileSearch::reachHub(uint32_t index, Height height) {
  Hub& hub = frame_.hubs[index];
  frame_.hubHeights[index] = height;
  hub.cursor = hub.firstPatch;
  nextHubs_.push_back(index);
  for (const HubPatch& patch : frame_.patchesOf(hub)) search_[patch.tile].feedsHub &= ~patch.pixels;
}

bool TileSearch::queueLiveExcess() {
  bool any = false;
  for (size_t tile = 0; tile < search_.size(); ++tile) {
    uint64_t live = tiles_.nodes[tile].excess & tiles_.nodes[tile].free & ~search_[tile].unseen;
    any |= live != 0;
    for (unsigned index = search_[tile].firstBlock; live != 0; live >>= lanes, index += frame_.stride) {
      frame_.queued[index] = static_cast<uint8_t>(live);
      frame_.busy[index / chunkBlocks] = 1;
    }
  }
  for (size_t i = 0; i < frame_.hubs.size(); ++i) {
    any |= frame_.hubs[i].excess > 0 && frame_.hubHeights[i] != cutOff;
  }
  return any;
}

}  // namespace histocut::detail::grid
