#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <utility>
#include <vector>

#include "histocut/flow/grid_network.hpp"

namespace histocut::grid {

/// The global relabel: a breadth-first search back from the deficits that sets every height to the exact
/// distance. It works on 8×8 tiles held as 64-bit sets, bit 8 row + column.
template <typename Value>
class Relabeller {
 public:
  explicit Relabeller(Network<Value>& network)
      : network_(network),
        tiles_(network.tileCount()),
        search_(tiles_.size()),
        frontier_(tiles_.size()),
        next_(tiles_.size() + 1) {}

  /// Relabels, and queues the blocks whose excess can reach a deficit. Returns whether any excess can:
  /// if none does, the flow is maximal.
  bool run() {
    std::fill(network_.heights.begin(), network_.heights.end(), cutOff);
    std::fill(network_.hubHeights.begin(), network_.hubHeights.end(), cutOff);
    nextCount_ = 0;
    forEachTile([&](int tile, int firstBlock) {
      refresh(tiles_[tile], firstBlock);
      search_[tile] = {
          .unseen = tiles_[tile].free, .next = 0, .feedsHub = tiles_[tile].fromHub, .firstBlock = firstBlock};
      reach(tile, tiles_[tile].deficit);
    });
    for (uint32_t hub = 0; hub < network_.hubs.size(); ++hub) {
      if (network_.hubs[hub].excess < 0) reachHub(hub, 0);
    }
    for (Height height = 0; nextCount_ > 0 || !nextHubs_.empty(); height += heightStep) advance(height);
    return queueLiveExcess();
  }

 private:
  struct Tile {
    std::array<uint64_t, 8> open;  ///< The neighbour in this direction can push to the pixel.
    uint64_t free, deficit, excess, fromHub, toHub;
  };
  struct Search {
    uint64_t unseen = 0;
    uint64_t next = 0;      ///< Its part of the next frontier.
    uint64_t feedsHub = 0;  ///< Pixels that an unseen hub can push to.
    int firstBlock = 0;
  };
  struct Front {
    uint64_t pixels;
    int tile;
  };

  template <typename Visit>
  void forEachTile(Visit visit) const {
    for (int row = 0; row < network_.tileRows; ++row) {
      for (int column = 0; column + 1 < network_.stride; ++column) {
        visit(network_.tileRowStart(row) + column, network_.rowStart(row * lanes) + column);
      }
    }
  }

  /// Brings the tile's sets up to date with those of its blocks that changed.
  void refresh(Tile& tile, int firstBlock) {
    static_assert(std::endian::native == std::endian::little);
    const int stride = network_.stride;
    const Value link = network_.hubLink;
    const Block<Value>* blocks = network_.blocks.data();
    uint8_t* touched = network_.touched.data();
    uint8_t* queued = network_.queued.data();
    for (int row = 0, index = firstBlock; row < lanes; ++row, index += stride) {
      if ((touched[index] | queued[index]) == 0) continue;
      touched[index] = queued[index] = 0;
      const Block<Value>& block = blocks[index];
      const Star<Value> star(&block, stride);
      const auto set = [row](uint64_t& pixels, Lanes<Value> comparison) {
        reinterpret_cast<uint8_t*>(&pixels)[row] = simd::laneBits(comparison);
      };
#pragma GCC unroll 4
      for (int direction = 0; direction < West; ++direction) {
        set(tile.open[direction], block.capacity[direction] + block.flow[direction] > 0);
        set(tile.open[direction + West], star.inCapacity[direction] > star.inFlow[direction]);
      }
      set(tile.free, (block.terminal < Network<Value>::fixed) & (block.terminal > -Network<Value>::fixed));
      set(tile.deficit, star.excess < 0);
      set(tile.excess, star.excess > 0);
      set(tile.fromHub, block.hubFlow > static_cast<Value>(-link));
      set(tile.toHub, block.hubFlow < link);
    }
  }

  void reach(int tile, uint64_t pixels) { reach(search_.data(), next_.data(), nextCount_, tile, pixels); }

  static void reach(Search* searches, int* next, int& count, int tile, uint64_t pixels) {
    Search& search = searches[tile];
    pixels &= search.unseen;
    search.unseen ^= pixels;
    next[count] = tile;
    count += static_cast<int>(search.next == 0) & static_cast<int>(pixels != 0);
    search.next |= pixels;
  }

  void reachHub(uint32_t index, Height height) {
    Hub& hub = network_.hubs[index];
    network_.hubHeights[index] = height;
    hub.cursor = hub.firstPatch;
    nextHubs_.push_back(index);
    for (int i = hub.firstPatch; i < hub.endPatch; ++i) {
      search_[network_.patches[i].tile].feedsHub &= ~network_.patches[i].pixels;
    }
  }

  /// Labels the frontier with `height` and finds the next one.
  void advance(Height height) {
    const int frontCount = nextCount_;
    Search* searches = search_.data();
    int* next = next_.data();
    Front* frontier = frontier_.data();
    Height* heights = network_.heights.data();
    const Tile* tiles = tiles_.data();
    const int stride = network_.stride;
    for (int i = 0; i < frontCount; ++i) frontier[i] = {std::exchange(searches[next[i]].next, 0), next[i]};
    int count = 0;

    for (const uint32_t index : nextHubs_) {
      const Hub& hub = network_.hubs[index];
      for (const HubPatch *patch = network_.patches.data() + hub.firstPatch,
                          *end = network_.patches.data() + hub.endPatch;
           patch < end; ++patch) {
        reach(searches, next, count, patch->tile, patch->pixels & tiles[patch->tile].toHub);
      }
    }
    nextHubs_.clear();

    for (int i = 0; i < frontCount; ++i) {
      const auto [pixels, tile] = frontier[i];
      const Search& search = searches[tile];
      Height* corner = heights + search.firstBlock * lanes;
#pragma GCC unroll 8
      for (int row = 0; row < lanes; ++row) {
        constexpr simd::U16x8 laneBit{1, 2, 4, 8, 16, 32, 64, 128};
        const auto bits = static_cast<uint16_t>(pixels >> (row / 2 * 16));
        const auto elsewhere = (bits & (laneBit << (row % 2 * 8))) == 0;
        Height* at = corner + row * stride * lanes;
        simd::store(at, simd::load<simd::U16x8>(at) & (std::bit_cast<simd::U16x8>(elsewhere) | height));
      }
      while ((pixels & search.feedsHub) != 0) {
        const int pixel = network_.pixelOfBit(search.firstBlock, std::countr_zero(pixels & search.feedsHub));
        reachHub(network_.hubOfPixel[pixel], height + heightStep);
      }

      const auto open = [&](Direction direction) { return pixels & tiles[tile].open[direction]; };
      // Spreads sets that have made their horizontal move into one column of tiles.
      const auto spread = [&](int column, uint64_t up, uint64_t level, uint64_t down) {
        reach(searches, next, count, column - stride, up << 56);
        reach(searches, next, count, column, up >> 8 | level | down << 8);
        reach(searches, next, count, column + stride, down >> 56);
      };
      constexpr uint64_t first = 0x0101010101010101;
      constexpr uint64_t last = first << 7;
      const auto within = [](uint64_t west, uint64_t east) {
        return (west & ~first) >> 1 | (east & ~last) << 1;
      };
      const uint64_t nw = open(NorthWest), w = open(West), sw = open(SouthWest);
      const uint64_t ne = open(NorthEast), e = open(East), se = open(SouthEast);
      spread(tile - 1, (nw & first) << 7, (w & first) << 7, (sw & first) << 7);
      spread(tile, within(nw, ne) | open(North), within(w, e), within(sw, se) | open(South));
      spread(tile + 1, (ne & last) >> 7, (e & last) >> 7, (se & last) >> 7);
    }
    nextCount_ = count;
  }

  bool queueLiveExcess() {
    bool any = false;
    forEachTile([&](int tile, int firstBlock) {
      uint64_t live = tiles_[tile].excess & tiles_[tile].free & ~search_[tile].unseen;
      any |= live != 0;
      for (int index = firstBlock; live != 0; live >>= lanes, index += network_.stride) {
        network_.queued[index] = static_cast<uint8_t>(live);
      }
    });
    for (size_t i = 0; i < network_.hubs.size(); ++i) {
      any |= network_.hubs[i].excess > 0 && network_.hubHeights[i] != cutOff;
    }
    return any;
  }

  Network<Value>& network_;
  std::vector<Tile> tiles_;
  std::vector<Search> search_;
  std::vector<Front> frontier_;
  std::vector<int> next_;
  int nextCount_ = 0;
  std::vector<uint32_t> nextHubs_;
};

}  // namespace histocut::grid
