#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <limits>
#include <span>
#include <utility>
#include <vector>

#include "histocut/core/grid_steps.hpp"
#include "histocut/core/math.hpp"
#include "histocut/flow/grid_lanes.hpp"

/// The inside of the grid solver: a pseudoflow on blocks of eight pixels, one pixel to a vector lane.
///
/// Only flows are stored. A pixel's excess is its terminal plus what flows in, so any flow within the
/// capacities is a valid state whatever the terminals are: that is the warm start. An edge holds as much in
/// one direction as in the other, so negating flows and terminals swaps the source and the sink.
///
/// `Directions` is the number of edges that a pixel owns: the first 2 or all 4 of gridSteps in an image, and
/// 3 in a volume, where the third leads to the next slice. Only a grid of 4 can have hubs.
namespace histocut::detail::grid {

/// The lanes that an edge moves along. Its other coordinates are in Layout::blockSteps.
constexpr int laneStep(int directions, int direction) {
  return directions == 3 && direction == 2 ? 0 : gridSteps[direction].dx;
}

/// Calls visit(direction), where direction is a compile-time constant.
template <int Directions, typename Visit>
[[gnu::always_inline]] inline void forEachDirection(Visit visit) {
  [&]<int... I>(std::integer_sequence<int, I...>) __attribute__((always_inline)) {
    (visit(std::integral_constant<int, I>()), ...);
  }(std::make_integer_sequence<int, Directions>());
}

/// A height is twice a lower bound on the distance to a deficit, and wraps around: only equality is ever
/// tested, and a chance match would merely make a useless push. Odd heights mark nodes that reach no deficit.
using Height = uint16_t;
inline constexpr Height heightStep = 2;
inline constexpr Height cutOff = 0xffff;

/// The terminal of a pixel that is tied to the source; its negative ties one to the sink. Wide lanes do not
/// saturate, so theirs leaves room for the flows to be added.
template <typename Value>
inline constexpr Value fixedTerminal =
    sizeof(Value) == 2 ? std::numeric_limits<Value>::max() : Value{1} << (8 * sizeof(Value) - 3);

template <typename Value, int Directions>
struct Block {
  std::array<Lanes<Value>, Directions> capacity;
  std::array<Lanes<Value>, Directions> flow;  ///< Away from the pixel; between -capacity and capacity.
  Lanes<Value> terminal;
};

/// For each direction, the blocks that an edge moves along.
using BlockSteps = std::array<int, 4>;

/// The edges of a block that its neighbours own.
template <typename Value, int Directions>
struct Star {
  std::array<Lanes<Value>, Directions> inCapacity;
  std::array<Lanes<Value>, Directions> inFlow;  ///< Towards the pixel.
  Lanes<Value> netInflow;                       ///< A huge magnitude may be understated.

  [[gnu::always_inline]] Star(const Block<Value, Directions>* block, const BlockSteps& steps) {
    std::array<Lanes<Value>, 2> sums{};
    forEachDirection<Directions>([&](auto d) __attribute__((always_inline)) {
      constexpr int dx = laneStep(Directions, decltype(d)::value);
      const auto* owner = d == 0 ? block : block - steps[d];
      inCapacity[d] = shifted<-dx>([&](int i) { return owner[i].capacity[d]; });
      inFlow[d] = shifted<-dx>([&](int i) { return owner[i].flow[d]; });
      sums[d / 2] = sums[d / 2] + inFlow[d] - block->flow[d];
    });
    netInflow = Directions == 2 ? sums[0] : addSaturated(sums[0], sums[1]);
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

/// Where the blocks and tiles of a grid lie. Blocks lie row by row, with one empty block between rows, and
/// a slice is filled up to whole tiles. Empty rows lie before and after, so that every real or separating
/// block has all its neighbours. Pixel 8 b + lane is that lane of block b.
struct Layout {
  Layout(int columns, int rows, int slices, int directionCount)
      : width(columns),
        height(rows),
        depth(slices),
        directions(directionCount),
        stride(divideUp(columns, lanes) + 1),
        sliceTileRows(divideUp(rows, lanes)),
        tileRows(sliceTileRows * slices),
        tileMargin((slices > 1 ? sliceTileRows * stride : stride) + 2),
        blockMargin((slices > 1 ? sliceTileRows * lanes * stride : stride) + 2),
        blockSteps{0, stride, blockMargin - 2, stride} {}

  /// Rows are counted through all slices.
  int rows() const { return height * depth; }

  /// The first block of a row.
  int rowStart(int row) const { return blockMargin + paddedRow(row) * stride; }
  int paddedRow(int row) const { return row / height * sliceTileRows * lanes + row % height; }
  int blockCount() const { return tileRows * lanes * stride + 2 * blockMargin; }

  /// Tiles are padded as blocks are, and have the same stride.
  int tileRowStart(int tileRow) const { return tileMargin + tileRow * stride; }
  int firstBlockOf(int tileRow) const { return blockMargin + tileRow * lanes * stride; }
  int tileCount() const { return tileRows * stride + 2 * tileMargin; }

  int pixelOfBit(int firstBlock, int bit) const {
    return (firstBlock + bit / lanes * stride) * lanes + bit % lanes;
  }

  int width;
  int height;
  int depth;
  int directions;
  int stride;
  int sliceTileRows;
  int tileRows;
  int tileMargin;   ///< No tile has a neighbour this far away.
  int blockMargin;  ///< Nor has a block.
  BlockSteps blockSteps;
};

/// Blocks are searched for excess in chunks of this many.
inline constexpr int chunkBlocks = 32;

/// The part of the solver's state that is the same for every width of integer.
struct Frame : Layout {
  explicit Frame(const Layout& layout);
  ~Frame();

  int chunkCount() const { return static_cast<int>(busy.size()) - 1; }

  std::span<const HubPatch> patchesOf(const Hub& hub) const {
    return {patches.data() + hub.firstPatch, patches.data() + hub.endPatch};
  }

  std::vector<Height> heights;
  std::vector<uint8_t> queued;   ///< The block may hold excess that can move.
  std::vector<uint8_t> touched;  ///< Its flows may have changed since the last global relabel.
  std::vector<uint8_t> busy;     ///< The chunk may hold a queued block.

  std::vector<Hub> hubs;
  std::vector<Height> hubHeights;
  std::vector<uint32_t> hubOfPixel;
  std::vector<HubPatch> patches;
};

/// The inner loops see its numbers as an array of Block. Other passes take the number of directions as it
/// comes, so that their code is not repeated for each.
template <typename Value>
struct Network : Frame {
  explicit Network(const Layout& layout)
      : Frame(layout), values(static_cast<size_t>(blockCount()) * planes()) {}

  int planes() const { return 2 * directions + 1; }
  Lanes<Value>& capacity(int block, int direction) { return values[block * planes() + direction]; }
  Lanes<Value>& flow(int block, int direction) { return capacity(block, directions + direction); }
  Lanes<Value>& terminal(int block) { return capacity(block, 2 * directions); }

  template <int Directions>
  Block<Value, Directions>* blocks() {
    static_assert(sizeof(Block<Value, Directions>) == (2 * Directions + 1) * sizeof(Lanes<Value>));
    return reinterpret_cast<Block<Value, Directions>*>(values.data());
  }

  std::vector<Lanes<Value>> values;
  Value hubLink = 0;
  std::vector<Lanes<Value>> hubFlows;  ///< For each block, towards the hubs.
};

}  // namespace histocut::detail::grid
