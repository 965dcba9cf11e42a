#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <utility>

#include "histocut/core/progress.hpp"
#include "histocut/core/team.hpp"
#include "histocut/flow/grid_network.hpp"
#include "histocut/flow/grid_push.hpp"
#include "histocut/flow/grid_search.hpp"
#include "histocut/flow/grid_sweeps.hpp"
#include "histocut/flow/grid_tiles.hpp"

namespace histocut::detail::grid {

/// The inner loops, compiled for one number of directions.
template <typename Value>
struct Kernels {
  int directions;
  void (*refresh)(Network<Value>&, Tiles&, int tileRow, bool swapSides);
  Work (*dischargeChunks)(Network<Value>&, const ChunkRange&);
  int64_t (*dischargeHub)(Network<Value>&, Hub&, Height&);

  template <int Directions, bool MayHaveHubs = false>
  static constexpr Kernels of() {
    using Push = Pusher<Value, Directions>;
    return {Directions, refreshTiles<Value, Directions, MayHaveHubs>,
            [](Network<Value>& network, const ChunkRange& range) {
              return network.hubs.empty() ? Push(network).template dischargeChunks<false>(range)
                                          : Push(network).template dischargeChunks<MayHaveHubs>(range);
            },
            [](Network<Value>& network, Hub& hub, Height& height) -> int64_t {
              return MayHaveHubs ? Push(network).dischargeHub(hub, height) : 0;
            }};
  }
};

/// Push-relabel on an image or a volume, in integers of type `Value`. Four capacities must sum to less than
/// 2^15 in 16 bits. In more, all of a pixel's must sum to at most twice fixedTerminal.
///
/// Rows are counted through all slices, and different threads may set different rows. The values of a row
/// fill whole blocks, with 0 beyond the grid and on the edges that leave it.
///
/// A solve is `start`, `maximiseFlow` and `writeSourceSide`.
template <typename Value>
class Solver {
 public:
  static constexpr Value fixed = fixedTerminal<Value>;

  Solver(int width, int height, int depth, const Kernels<Value>& kernels)
      : kernels_(kernels),
        network_({width, height, depth, kernels.directions}),
        sweeps_(network_),
        search_(network_) {}

  Network<Value>& network() { return network_; }

  /// Sets edges that hold as much either way, before the first solve.
  void setEdges(int row, int direction, const Value* capacities) { setRow(row, direction, capacities); }

  /// Sets the flows that the first solve starts from.
  void setFlows(int row, int direction, const Value* flows) {
    setRow(row, network_.directions + direction, flows);
  }

  /// Positive terminals draw a pixel to the source side. They lie within ±fixed, which tie it to a side.
  void setTerminals(int row, const Value* terminals) { setRow(row, 2 * network_.directions, terminals); }

  /// Changes the terminals so that the present flows bring no excess. The capacities must sum to less than
  /// `fixed` at each pixel.
  void balanceFlows(Team& team) {
    forEachBlock(team, [&](int block) {
      Vector outflow{};
      for (int d = 0; d < network_.directions; ++d) {
        const Vector inflow = shifted(-laneStep(network_.directions, d), [&](int i) {
          return network_.flow(block - network_.blockSteps[d] + i, d);
        });
        outflow = outflow + network_.flow(block, d) - inflow;
      }
      const Vector high = Vector::all(fixed);
      const Vector low = Vector::all(-fixed);
      Vector& terminal = network_.terminal(block);
      const Vector balanced = max(min(addSaturated(terminal, outflow), high), low);
      terminal = select((terminal > low) & (terminal < high), balanced, terminal);
    });
  }

  /// Readies the flows for the terminals as they now are.
  void start(Team& team) {
    saturateFixedPixels(team);
    if (!network_.hubs.empty()) sumHubExcess();
    std::ranges::fill(network_.touched, 1);
  }

  /// Moves the excesses, or the deficits if those are rarer, so that less is moved in vain. A hub counts for
  /// as many pixels as it could fill.
  ///
  /// Flows merge only where they ride a sweep, so on a path that keeps turning they can take quadratic time.
  /// Rounds of pushes with hardly a raise are the sign of that. With `mayGiveUp`, it returns false after a
  /// few.
  bool maximiseFlow(Team& team, const Progress& progress, bool mayGiveUp = false) {
    int64_t balance = search_.excessBalance(team, refresher(false));
    for (const Hub& hub : network_.hubs) balance += hub.excess / std::max<int64_t>(network_.hubLink, 1);
    if (balance > 0) swapSides(team);
    const bool isMaximal = pushAndRelabel(team, progress, mayGiveUp);
    if (balance > 0) swapSides(team);
    return isMaximal;
  }

  /// Writes `mark` on the smallest source side of a minimum cut, and 0 elsewhere. That cut is unique, so
  /// neither the start nor the number of threads changes it.
  void writeSourceSide(Team& team, uint8_t mark, uint8_t* side) {
    search_.writeSourceSide(team, refresher(true), mark, side);
  }

 private:
  using Vector = Lanes<Value>;

  auto refresher(bool swapsSides) {
    return [this, swapsSides](Tiles& tiles, int tileRow) {
      kernels_.refresh(network_, tiles, tileRow, swapsSides);
    };
  }

  /// Relabels and pushes by turns, until no excess can reach a deficit.
  bool pushAndRelabel(Team& team, const Progress& progress, bool mayGiveUp) {
    const auto ofChunks = [&](const ChunkRange& range) { return kernels_.dischargeChunks(network_, range); };
    const auto ofHub = [&](Hub& hub, Height& height) { return kernels_.dischargeHub(network_, hub, height); };
    for (int round = 0, patience = 12; search_.relabel(team, refresher(false)); ++round) {
      progress.report(round / (round + 8.0));
      const Work work = sweeps_.run(team, search_.visits(), {ofChunks, ofHub});
      if (mayGiveUp && work.visits > 256 * work.raises + network_.blockCount() && --patience == 0)
        return false;
    }
    return true;
  }

  void setRow(int row, int plane, const Value* values) {
    Vector* const to = &network_.capacity(network_.rowStart(row), plane);
    for (int i = 0, count = network_.stride - 1, planes = network_.planes(); i < count; ++i)
      to[i * planes] = simd::load<Vector>(values + i * lanes);
  }

  /// Calls visit(index) for each block that holds pixels.
  template <typename Visit>
  void forEachBlock(Team& team, Visit visit) {
    team.forEachRow(network_.width, network_.rows(), [&](int row) {
      for (int block = network_.rowStart(row), end = block + network_.stride - 1; block < end; ++block)
        visit(block);
    });
  }

  /// Fills every link of a fixed pixel in the direction of its side. It can then leave the search.
  void saturateFixedPixels(Team& team) {
    team.forEachRow(network_.width, network_.rows(), [&](int row) {
      const Vector none{};
      const Vector most = Vector::all(fixed - 1);
      const auto sideOf = [&](Vector terminal) __attribute__((always_inline)) {
        return (terminal < none - most) - (terminal > most);
      };
      const int first = network_.rowStart(row);
      const int planes = network_.planes();
      const int end = (network_.stride - 1) * planes;
      const Vector* const terminals = &network_.terminal(first);
      for (int d = 0; d < network_.directions; ++d) {
        const int dx = laneStep(network_.directions, d);
        const Vector* const others = terminals + network_.blockSteps[d] * planes;
        const Vector* const capacities = &network_.capacity(first, d);
        Vector* const flows = &network_.flow(first, d);
        for (int at = 0; at < end; at += planes) {
          const Vector own = sideOf(terminals[at]);
          const Vector other = sideOf(shifted(dx, [&](int i) { return others[at + i * planes]; }));
          flows[at] =
              select(own > other, capacities[at], select(own < other, none - capacities[at], flows[at]));
        }
      }
      if (network_.hubs.empty()) return;
      const Vector link = Vector::all(network_.hubLink);
      Vector* flow = &network_.hubFlows[first];
      for (int at = 0; at < end; at += planes, ++flow)
        *flow = select(terminals[at] > most, link, select(terminals[at] < none - most, none - link, *flow));
    });
  }

  /// Swaps the source and the sink.
  void swapSides(Team& team) {
    forEachBlock(team, [&](int block) {
      // The terminal follows the flows.
      for (Vector& value : std::span(&network_.flow(block, 0), network_.directions + 1))
        value = Vector{} - value;
      if (!network_.hubs.empty()) network_.hubFlows[block] = Vector{} - network_.hubFlows[block];
    });
    for (Hub& hub : network_.hubs) hub.excess = -hub.excess;
    std::ranges::fill(network_.touched, 1);
  }

  void sumHubExcess() {
    for (Hub& hub : network_.hubs) hub.excess = hub.terminal;
    for (int y = 0; y < network_.height; ++y) {
      const Vector* flows = &network_.hubFlows[network_.rowStart(y)];
      const uint32_t* hubs = &network_.hubOfPixel[network_.rowStart(y) * lanes];
      for (unsigned x = 0; std::cmp_less(x, network_.width); ++x)
        network_.hubs[hubs[x]].excess += flows[x / lanes][x % lanes];
    }
  }

  Kernels<Value> kernels_;
  Network<Value> network_;
  Sweeps sweeps_;
  TileSearch search_;
};

}  // namespace histocut::detail::grid
