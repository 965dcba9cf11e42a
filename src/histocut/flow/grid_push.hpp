#pragma once

#include <algorithm>
#include <atomic>
#include <bit>
#include <cstdint>

#include "histocut/core/simd_bytes.hpp"
#include "histocut/flow/grid_network.hpp"
#include "histocut/flow/grid_sweeps.hpp"

namespace histocut::detail::grid {

/// The local half of push-relabel (Goldberg and Tarjan 1988), eight pixels at a time and without branches
/// on single pixels.
template <typename Value, int Directions>
class Pusher {
 public:
  explicit Pusher(Network<Value>& network) : network_(network) {}

  /// Discharges the queued blocks of a range of chunks.
  template <bool WithHubs>
  [[gnu::noinline]] Work dischargeChunks(const ChunkRange& range) {
    const View view{network_.template blocks<Directions>(), network_.heights.data(), network_.queued.data(),
                    network_.blockSteps, range.hubInflows};
    uint8_t* const touched = network_.touched.data();
    uint8_t* const busy = network_.busy.data();
    const int step = range.step;
    const int last8 = step > 0 ? 0 : 7;
    Work work;
    int chunk = step > 0 ? range.first : range.end - 1;
    for (int left = range.end - range.first; left > 0; --left, chunk += step) {
      for (; left > 8 && simd::load<uint64_t>(busy + chunk - last8) == 0; left -= 8) chunk += 8 * step;
      if (busy[chunk] == 0) continue;
      busy[chunk] = 0;
      const int start = chunk * chunkBlocks;
      uint32_t visited = 0;
      for (uint32_t waiting = queuedBits(view.queued + start); waiting != 0;) {
        const int place = step > 0 ? std::countr_zero(waiting) : 31 - std::countl_zero(waiting);
        const int index = start + place;
        touched[index] = 1;
        work.raises += dischargeBlock<WithHubs>(view, index);
        const uint32_t bit = 1U << place;
        visited |= bit;
        // Only the next block can have joined the chunk's queue, unless the chunk spans rows.
        if (view.steps[1] <= chunkBlocks) waiting = queuedBits(view.queued + start);
        waiting |= (step > 0 ? bit << 1 : bit >> 1) & -static_cast<uint32_t>(view.queued[index + step] != 0);
        waiting &= step > 0 ? -bit ^ bit : bit - 1;
      }
      if (visited == 0) continue;
      work.visits += std::popcount(visited);
      const auto wake = [&](int offset) {
        const unsigned from = start + std::countr_zero(visited) + offset - 1;
        const unsigned to = start + chunkBlocks - std::countl_zero(visited) + offset;
        busy[from / chunkBlocks] = busy[(from + to) / 2 / chunkBlocks] = busy[to / chunkBlocks] = 1;
      };
      wake(0);
      for (int d = 1; d < (Directions == 3 ? 3 : 2); ++d) {
        wake(view.steps[d]);
        wake(-view.steps[d]);
      }
    }
    return work;
  }

  /// Pushes a hub's excess to its pixels one step below, and raises it if some is left.
  /// Returns how many pixels it looked at.
  int64_t dischargeHub(Hub& hub, Height& height) {
    const auto flag = [](uint8_t& byte) { std::atomic_ref(byte).store(1, std::memory_order_relaxed); };
    const Height downhill = height - heightStep;
    int64_t looked = 0;
    for (; hub.cursor < hub.endPatch; ++hub.cursor) {
      const HubPatch patch = network_.patches[hub.cursor];
      for (uint64_t bits = patch.pixels; bits != 0; bits &= bits - 1) {
        const unsigned pixel = network_.pixelOfBit(patch.firstBlock, std::countr_zero(bits));
        ++looked;
        if (network_.heights[pixel] != downhill) continue;
        Vector& flows = network_.hubFlows[pixel / lanes];
        const Value flow = flows[pixel % lanes];
        const auto amount = static_cast<Value>(std::min<int64_t>(hub.excess, network_.hubLink + flow));
        if (amount == 0) continue;
        flows.set(pixel % lanes, flow - amount);
        hub.excess -= amount;
        flag(network_.queued[pixel / lanes]);
        flag(network_.busy[pixel / lanes / chunkBlocks]);
        if (hub.excess == 0) return looked;
      }
    }
    hub.cursor = hub.firstPatch;
    height += heightStep;
    return looked;
  }

 private:
  using Vector = Lanes<Value>;

  /// A visit to a block ends when it has raised pixels this many times.
  static constexpr int mostRaises = 4;

  /// What a sweep reads, in locals that the compiler need not load again after each store.
  struct View {
    Block<Value, Directions>* blocks;
    Height* heights;
    uint8_t* queued;
    BlockSteps steps;
    int64_t* hubInflows;
  };

  /// A bit for each queued block of a chunk.
  [[gnu::always_inline]] static uint32_t queuedBits(const uint8_t* queued) {
    static_assert(chunkBlocks == 32);
    return ~(simd::equalLanes(simd::load<simd::U8x16>(queued), simd::U8x16{}) |
             simd::equalLanes(simd::load<simd::U8x16>(queued + 16), simd::U8x16{}) << 16);
  }

  /// Pushes the excess of one block downhill, and raises by one step the pixels that keep some. Excess moves
  /// one lane at a time inside the block, so it does that a few times while all is in registers. Queues every
  /// block that may have excess afterwards, and returns how many turns raised a pixel.
  template <bool WithHubs>
  [[gnu::always_inline]] int dischargeBlock(const View& view, int index) {
    auto* const block = view.blocks + index;
    Height* const heights = view.heights + index * lanes;
    uint8_t* const queued = view.queued + index;
    const Vector none{};
    auto height = simd::load<simd::U16x8>(heights);
    const Star star(block, view.steps);
    Vector terminal = block->terminal;
    if constexpr (WithHubs) terminal = terminal - network_.hubFlows[index];
    Vector excess = addSaturated(star.netInflow, terminal) & Vector::where((height & 1) == 0);
    *queued = 0;
    if ((excess > none).bits() == 0) return 0;

    // The room on each pixel's edges along each direction and against it, and the heights at their ends.
    std::array<Vector, Directions> out;
    std::array<Vector, Directions> back;
    std::array<simd::U16x8, Directions> ahead;
    std::array<simd::U16x8, Directions> behind;
    forEachDirection<Directions>([&](auto d) __attribute__((always_inline)) {
      const int step = d == 0 ? lanes : view.steps[d] * lanes + laneStep(Directions, d);
      out[d] = block->capacity[d] - block->flow[d];
      back[d] = star.inCapacity[d] + star.inFlow[d];
      ahead[d] = simd::load<simd::U16x8>(heights + step);
      behind[d] = simd::load<simd::U16x8>(heights - step);
    });
    Vector toHub{};
    simd::U16x8 hubHeight{};
    const uint32_t* hub = nullptr;
    if constexpr (WithHubs) {
      hub = &network_.hubOfPixel[index * lanes];
      const Height* at = network_.hubHeights.data();
      hubHeight = simd::U16x8{at[hub[0]], at[hub[1]], at[hub[2]], at[hub[3]],
                              at[hub[4]], at[hub[5]], at[hub[6]], at[hub[7]]};
      toHub = Vector::all(network_.hubLink) - network_.hubFlows[index];
    }

    int raises = 0;
    unsigned active = 0;
    while (raises < mostRaises) {
      const simd::U16x8 downhill = height - heightStep;
      Vector left = max(excess, none);
      excess = excess - left;
      const auto push = [&](simd::U16x8 neighbour, Vector& room) __attribute__((always_inline)) {
        const Vector amount = min(left, room & Vector::where(neighbour == downhill));
        left = left - amount;
        room = room - amount;
        return amount;
      };
      if constexpr (WithHubs) push(hubHeight, toHub);
      forEachDirection<Directions>([&](auto d) __attribute__((always_inline)) {
        if constexpr (decltype(d)::value > 0) {
          push(ahead[d], out[d]);
          push(behind[d], back[d]);
        }
      });
      const simd::U16x8 onRight = __builtin_shufflevector(height, ahead[0], 1, 2, 3, 4, 5, 6, 7, 8);
      const simd::U16x8 onLeft = __builtin_shufflevector(behind[0], height, 7, 8, 9, 10, 11, 12, 13, 14);
      const Vector fromLeft = leftOf(none, push(onRight, out[0]));
      const Vector fromRight = rightOf(push(onLeft, back[0]), none);
      out[0] = out[0] + fromRight;
      back[0] = back[0] + fromLeft;
      excess = addSaturated(excess + left, fromLeft + fromRight);

      const simd::I16x8 stuck = (left > none).narrowed();
      height += simd::U16x8(stuck) & heightStep;
      raises += simd::laneBits(stuck) != 0;
      active = (excess > none).bits();
      if (active == 0) break;
    }
    simd::store(heights, height);

    if constexpr (WithHubs) {
      Vector& flow = network_.hubFlows[index];
      const Vector amount = Vector::all(network_.hubLink) - toHub - flow;
      if ((amount > none).bits() != 0) {
        flow = flow + amount;
#pragma GCC unroll 8
        for (int lane = 0; lane < lanes; ++lane) view.hubInflows[hub[lane]] += amount[lane];
      }
    }

    // From here on, `out` and `back` hold what was sent.
    forEachDirection<Directions>([&](auto d) __attribute__((always_inline)) {
      constexpr int dx = laneStep(Directions, decltype(d)::value);
      auto* const owner = d == 0 ? block : block - view.steps[d];
      const Vector flow = block->capacity[d] - out[d];
      const Vector sent = star.inCapacity[d] + star.inFlow[d] - back[d];
      out[d] = flow - block->flow[d];
      back[d] = sent;
      block->flow[d] = flow;
      if constexpr (decltype(d)::value > 0)
        owner->flow[d] = owner->flow[d] - shifted<dx>([&](int i) { return i == 0 ? sent : none; });
      if constexpr (dx != 0)
        owner[-dx].flow[d] = owner[-dx].flow[d] - shifted<dx>([&](int i) { return i == 0 ? none : sent; });
    });

    if constexpr (Directions == 4) {
      const auto queueRow = [&](uint8_t* row, Vector received) __attribute__((always_inline)) {
        const unsigned bits = (received > none).bits();
        row[-1] |= bits & 1;
        row[0] |= bits;
        row[1] |= bits >> (lanes - 1);
      };
      queueRow(queued - view.steps[1], back[1] | back[2] | back[3]);
      queueRow(queued + view.steps[1], out[1] | out[2] | out[3]);
    } else {
#pragma GCC unroll 2
      for (int d = 1; d < Directions; ++d) {
        queued[-view.steps[d]] |= (back[d] > none).bits();
        queued[view.steps[d]] |= (out[d] > none).bits();
      }
    }
    queued[-1] |= (back[0] > none).bits() & 1;
    queued[0] = active;
    queued[1] |= (out[0] > none).bits() >> (lanes - 1);
    return raises;
  }

  Network<Value>& network_;
};

}  // namespace histocut::detail::grid
