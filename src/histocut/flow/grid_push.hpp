#pragma once

#include <bit>
#include <cstdint>

#include "histocut/flow/grid_network.hpp"

/// The local half of push-relabel (Goldberg and Tarjan 1988), eight pixels at a time and without branches
/// on single pixels.
namespace histocut::grid {

/// Excess moves one lane a visit inside a block, so a block is worth a few visits while it is in cache.
inline constexpr int visitsInARow = 3;

/// Pushes the excess of one block downhill, and raises by one step the pixels that keep some.
/// Queues every block that may have excess afterwards.
template <bool WithHubs, typename Value>
[[gnu::always_inline]] inline void dischargeBlock(Network<Value>& network, Block<Value>* block,
                                                  Height* heights, uint8_t* queued, int stride, int index) {
  using Vector = Lanes<Value>;
  using Heights = simd::U16x8;
  const auto widen = [](auto comparison) { return __builtin_convertvector(comparison, Vector); };

  const auto height = simd::load<Heights>(heights);
  const Star<Value> star(block, stride);
  Vector excess = simd::max(star.excess, Vector{}) & widen((height & 1) == 0);
  if (simd::laneBits(excess > 0) == 0) return;

  const Heights downhill = height - heightStep;
  const auto push = [&](Heights neighbour, Vector residual) {
    const Vector amount = simd::min(excess, residual & widen(neighbour == downhill));
    excess -= amount;
    return amount;
  };

  if constexpr (WithHubs) {
    const Vector residual = network.hubLink - block->hubFlow;
    const uint32_t* hub = &network.hubOfPixel[index * lanes];
    const Height* at = network.hubHeights.data();
    const Vector amount = push(Heights{at[hub[0]], at[hub[1]], at[hub[2]], at[hub[3]], at[hub[4]], at[hub[5]],
                                       at[hub[6]], at[hub[7]]},
                               residual);
    if (simd::laneBits(amount > 0) != 0) {
      block->hubFlow += amount;
      Hub* hubs = network.hubs.data();
#pragma GCC unroll 8
      for (int lane = 0; lane < lanes; ++lane) hubs[hub[lane]].excess += amount[lane];
    }
  }

  const Height* above = heights - stride * lanes;
  const Height* below = heights + stride * lanes;
  const auto pushOut = [&](Direction direction, Heights neighbour) {
    return push(neighbour, block->capacity[direction] - block->flow[direction]);
  };
  const auto pushBack = [&](Direction direction, Heights neighbour) {
    return push(neighbour, star.inCapacity[direction - West] + star.inFlow[direction - West]);
  };
  const Vector south = pushOut(South, simd::load<Heights>(below));
  const Vector north = pushBack(North, simd::load<Heights>(above));
  const Vector east = pushOut(East, simd::load<Heights>(heights + 1));
  const Vector west = pushBack(West, leftOf(simd::load<Heights>(heights - lanes), height));
  const Vector southEast = pushOut(SouthEast, simd::load<Heights>(below + 1));
  const Vector northWest = pushBack(NorthWest, simd::load<Heights>(above - 1));
  const Vector southWest = pushOut(SouthWest, simd::load<Heights>(below - 1));
  const Vector northEast = pushBack(NorthEast, simd::load<Heights>(above + 1));

  const Vector none{};
  Block<Value>* up = block - stride;
  block->flow[East] += east - rightOf(west, none);
  block[-1].flow[East] -= rightOf(none, west);
  block->flow[South] += south;
  block->flow[SouthEast] += southEast;
  block->flow[SouthWest] += southWest;
  up->flow[South] -= north;
  up->flow[SouthEast] -= rightOf(northWest, none);
  up[-1].flow[SouthEast] -= rightOf(none, northWest);
  up->flow[SouthWest] -= leftOf(none, northEast);
  up[1].flow[SouthWest] -= leftOf(northEast, none);

  const auto stuck = __builtin_convertvector(excess > 0, Heights);
  simd::store(heights, height + (stuck & heightStep));

  const auto queueRow = [](uint8_t* row, Vector received) {
    const unsigned bits = simd::laneBits(received > 0);
    row[-1] |= bits & 1;
    row[0] |= bits;
    row[1] |= bits >> (lanes - 1);
  };
  queueRow(queued - stride, north | northWest | northEast);
  queueRow(queued + stride, south | southWest | southEast);
  queueRow(queued, east | west);
  *queued |= simd::laneBits(excess > 0);
}

/// Discharges the queued blocks in memory order (step 1) or against it (step -1), so that excess can ride
/// the sweep across the whole grid. Returns how many it visited.
template <bool WithHubs, typename Value>
int64_t sweepBlocks(Network<Value>& network, int step) {
  Block<Value>* blocks = network.blocks.data();
  Height* heights = network.heights.data();
  uint8_t* queued = network.queued.data();
  uint8_t* touched = network.touched.data();
  const int stride = network.stride;
  const int chunks = divideUp(static_cast<int>(network.blocks.size()), 8);
  int64_t visits = 0;
  for (int i = 0, chunk = step > 0 ? 0 : chunks - 1; i < chunks; ++i, chunk += step) {
    if (simd::load<uint64_t>(queued + chunk * 8) == 0) continue;
    for (int j = 0, index = chunk * 8 + (step > 0 ? 0 : 7); j < 8; ++j, index += step) {
      for (int visit = 0; visit < visitsInARow && queued[index] != 0; ++visit) {
        queued[index] = 0;
        touched[index] = 1;
        ++visits;
        dischargeBlock<WithHubs>(network, blocks + index, heights + index * lanes, queued + index, stride,
                                 index);
      }
    }
  }
  return visits;
}

/// Pushes a hub's excess to its pixels one step below, and raises it if some is left.
/// Returns how many pixels it looked at.
template <typename Value>
int64_t dischargeHub(Network<Value>& network, Hub& hub, Height& height) {
  const Height downhill = height - heightStep;
  int64_t looked = 0;
  for (; hub.cursor < hub.endPatch; ++hub.cursor) {
    const HubPatch patch = network.patches[hub.cursor];
    for (uint64_t bits = patch.pixels; bits != 0; bits &= bits - 1) {
      const int pixel = network.pixelOfBit(patch.firstBlock, std::countr_zero(bits));
      ++looked;
      if (network.heights[pixel] != downhill) continue;
      auto& flow = network.blocks[pixel / lanes].hubFlow;
      const auto amount =
          static_cast<Value>(std::min<int64_t>(hub.excess, network.hubLink + flow[pixel % lanes]));
      flow[pixel % lanes] -= amount;
      hub.excess -= amount;
      network.queued[pixel / lanes] |= amount > 0;
      if (hub.excess == 0) return looked;
    }
  }
  hub.cursor = hub.firstPatch;
  height += heightStep;
  return looked;
}

/// One pass over all nodes with excess. Returns the work done, in block visits; 0 means that there is none.
template <typename Value>
int64_t sweep(Network<Value>& network, int step) {
  if (network.hubs.empty()) return sweepBlocks<false>(network, step);
  int64_t looked = 0;
  for (size_t i = 0; i < network.hubs.size(); ++i) {
    if (network.hubs[i].excess <= 0 || network.hubHeights[i] == cutOff) continue;
    looked += 1 + dischargeHub(network, network.hubs[i], network.hubHeights[i]);
  }
  return divideUp<int64_t>(looked, lanes) + sweepBlocks<true>(network, step);
}

}  // namespace histocut::grid
