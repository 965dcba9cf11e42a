#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <vector>

#include "histocut/core/math.hpp"
#include "histocut/core/simd.hpp"

/// The inside of GridFlow: a pseudoflow on blocks of eight pixels, one pixel to a vector lane.
///
/// Only flows are stored. A pixel's excess is its terminal plus what flows in, so any flow within the
/// capacities is a valid state whatever the terminals are: that is the warm start. The graph is symmetric,
/// so negating flows and terminals swaps the source and the sink.
namespace histocut::grid {

inline constexpr int lanes = 8;

/// Eight lanes of 16 or 32 bits.
template <typename Value>
struct LanesOf {
  using Type [[gnu::vector_size(lanes * sizeof(Value))]] = Value;
};
template <typename Value>
using Lanes = typename LanesOf<Value>::Type;

/// Each pixel's left neighbour, from its own block and the one before.
template <typename Vector>
inline Vector leftOf(Vector before, Vector own) {
  return __builtin_shufflevector(before, own, 7, 8, 9, 10, 11, 12, 13, 14);
}

/// Each pixel's right neighbour, from its own block and the one after.
template <typename Vector>
inline Vector rightOf(Vector own, Vector after) {
  return __builtin_shufflevector(own, after, 1, 2, 3, 4, 5, 6, 7, 8);
}

/// The first four are gridSteps; adding four gives the opposite direction.
enum Direction { East, South, SouthEast, SouthWest, West, North, NorthWest, NorthEast };

/// A height is twice a lower bound on the distance to a deficit, and wraps around: only equality is ever
/// tested, and a chance match would merely make a useless push. Odd heights mark nodes that reach no deficit.
using Height = uint16_t;
inline constexpr Height heightStep = 2;
inline constexpr Height cutOff = 0xffff;

template <typename Value>
struct Block {
  std::array<Lanes<Value>, 4> capacity;
  std::array<Lanes<Value>, 4> flow;  ///< Away from the pixel; between -capacity and capacity.
  Lanes<Value> terminal;             ///< ±Network::fixed for a pixel tied to one side, padding included.
  Lanes<Value> hubFlow;              ///< Towards the hub.
};

/// A block's eight edges a pixel, of which its neighbours own half.
template <typename Value>
struct Star {
  std::array<Lanes<Value>, 4> inCapacity;
  std::array<Lanes<Value>, 4> inFlow;  ///< Towards the pixel, from the West, North, NorthWest, NorthEast.
  Lanes<Value> excess;                 ///< Its sign is exact; a huge magnitude may be understated.

  [[gnu::always_inline]] Star(const Block<Value>* block, int stride) {
    const Block<Value>* up = block - stride;
    const auto gather = [&](auto field) -> std::array<Lanes<Value>, 4> {
      return {leftOf((block[-1].*field)[East], (block->*field)[East]), (up->*field)[South],
              leftOf((up[-1].*field)[SouthEast], (up->*field)[SouthEast]),
              rightOf((up->*field)[SouthWest], (up[1].*field)[SouthWest])};
    };
    inCapacity = gather(&Block<Value>::capacity);
    inFlow = gather(&Block<Value>::flow);
    const auto& out = block->flow;
    const auto straight = inFlow[0] + inFlow[1] - out[0] - out[1];
    const auto diagonal = inFlow[2] + inFlow[3] - out[2] - out[3];
    excess = simd::addSaturated(simd::addSaturated(straight, diagonal), block->terminal - block->hubFlow);
  }
};

/// The pixels of one 8×8 tile that belong to a hub: bit 8 row + column.
struct HubPatch {
  uint64_t pixels;
  int32_t tile;
  int32_t firstBlock;
};

struct Hub {
  int64_t terminal = 0;
  int64_t excess = 0;
  int32_t firstPatch = 0;
  int32_t endPatch = 0;
  int32_t cursor = 0;  ///< Patches before it hold no pixel that the hub can push to at its height.
};

/// Blocks lie row by row. One empty block separates the rows, and empty rows lie above and below, so that
/// every real or separating block has all its neighbours. Pixel 8 b + lane is that lane of block b.
template <typename Value>
struct Network {
  /// Wide lanes do not saturate, so theirs leaves room for the flows to be added.
  static constexpr Value fixed = std::min(int32_t{std::numeric_limits<Value>::max()}, 1 << 29);

  Network(int columns, int rows)
      : width(columns),
        height(rows),
        stride(divideUp(columns, lanes) + 1),
        tileRows(divideUp(rows, lanes)),

        blocks((tileRows * lanes + 2) * stride + 3, Block<Value>{{}, {}, Lanes<Value>{} - fixed, {}}),
        heights(blocks.size() * lanes, cutOff),
        queued(blocks.size() + 16),
        touched(blocks.size()) {}

  int rowStart(int y) const { return (y + 1) * stride + 2; }
  /// Tiles are padded as blocks are, and have the same stride.
  int tileRowStart(int tileRow) const { return rowStart(tileRow); }
  int tileCount() const { return (tileRows + 2) * stride + 3; }
  int pixelOfBit(int firstBlock, int bit) const {
    return (firstBlock + bit / lanes * stride) * lanes + bit % lanes;
  }

  int width;
  int height;
  int stride;
  int tileRows;
  Value hubLink = 0;  ///< 0 without hubs.
  std::vector<Block<Value>> blocks;
  std::vector<Height> heights;
  std::vector<uint8_t> queued;   ///< The block may hold excess that can move.
  std::vector<uint8_t> touched;  ///< Its flows may have changed since the last global relabel.

  std::vector<Hub> hubs;
  std::vector<Height> hubHeights;
  std::vector<uint32_t> hubOfPixel;
  std::vector<HubPatch> patches;
};

}  // namespace histocut::grid
