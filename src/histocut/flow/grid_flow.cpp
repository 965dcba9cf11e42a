#include "histocut/flow/grid_flow.hpp"

#include <algorithm>
#include <utility>

#include "histocut/flow/grid_network.hpp"
#include "histocut/flow/grid_push.hpp"
#include "histocut/flow/grid_relabel.hpp"

namespace histocut {
namespace grid {
namespace {

template <typename Value>
class Solver final : public GridFlow {
 public:
  Solver(int width, int height, Value hubLink)
      : network_(width, height), relabeller_(network_), hubLink_(hubLink) {}

  void setEdges(int y, int direction, const int32_t* capacities) override {
    const auto [dx, dy] = gridSteps[direction];
    if (y + dy >= network_.height) return;
    Block<Value>* row = &network_.blocks[network_.rowStart(y)];
    forEachBlockOfRow(capacities, 0,
                      [&](int column, Vector values) { row[column].capacity[direction] = values; });
    const int rim = dx < 0 ? 0 : network_.width - 1;
    if (dx != 0) row[rim / lanes].capacity[direction][rim % lanes] = 0;
  }

  void setTerminals(int y, const int32_t* terminals) override {
    Block<Value>* row = &network_.blocks[network_.rowStart(y)];
    forEachBlockOfRow(terminals, fixedSink,
                      [&](int column, Vector values) { row[column].terminal = values; });
  }

  void setHubs(const PlaneView<uint32_t>& hubOfPixel, std::span<const int64_t> terminals) override {
    network_.hubLink = hubLink_;
    network_.hubs.resize(terminals.size());
    network_.hubHeights.resize(terminals.size());
    for (size_t i = 0; i < terminals.size(); ++i) network_.hubs[i].terminal = terminals[i];
    network_.hubOfPixel.resize(network_.heights.size());
    for (int y = 0; y < network_.height; ++y) {
      std::copy_n(hubOfPixel.row(y), network_.width, &network_.hubOfPixel[network_.rowStart(y) * lanes]);
    }
    findPatches();
  }

  Mask solve(const Progress& progress) override {
    saturateFixedPixels();
    sumHubExcess();
    std::fill(network_.touched.begin(), network_.touched.end(), 1);
    for (int round = 0; relabeller_.run(); ++round) {
      progress.report(round / (round + 8.0));
      pushForAWhile();
    }
    // With the sides swapped, the nodes that reach a deficit are those that the source's excess reaches.
    reverse();
    relabeller_.run();
    reverse();
    return readSourceSide();
  }

 private:
  using Vector = Lanes<Value>;
  static constexpr Value fixed = Network<Value>::fixed;

  /// Narrows one value a pixel to lanes; the last block is filled up with `padding`.
  template <typename Visit>
  void forEachBlockOfRow(const int32_t* values, int32_t padding, Visit visit) const {
    const auto narrow = [](const int32_t* from) {
      Vector result;
      for (int lane = 0; lane < lanes; ++lane) result[lane] = std::clamp<int32_t>(from[lane], -fixed, fixed);
      return result;
    };
    const int whole = network_.width / lanes;
    for (int column = 0; column < whole; ++column) visit(column, narrow(values + column * lanes));
    if (network_.width % lanes == 0) return;
    std::array<int32_t, lanes> rest{};
    rest.fill(padding);
    std::copy_n(values + whole * lanes, network_.width % lanes, rest.begin());
    visit(whole, narrow(rest.data()));
  }

  /// Calls visit(hub, patch with one pixel) for all pixels, tile by tile.
  template <typename Visit>
  void forEachHubLink(Visit visit) {
    for (int top = 0; top < network_.height; top += lanes) {
      for (int left = 0; left < network_.width; left += lanes) {
        const int tile = network_.tileRowStart(top / lanes) + left / lanes;
        const int firstBlock = network_.rowStart(top) + left / lanes;
        for (int row = 0; row < std::min(lanes, network_.height - top); ++row) {
          const uint32_t* hubs = &network_.hubOfPixel[(firstBlock + row * network_.stride) * lanes];
          for (int lane = 0; lane < std::min(lanes, network_.width - left); ++lane)
            visit(network_.hubs[hubs[lane]], HubPatch{uint64_t{1} << (row * lanes + lane), tile, firstBlock});
        }
      }
    }
  }

  /// Counts each hub's patches, then fills them in. Meanwhile its cursor is the last tile that it was seen
  /// in.
  void findPatches() {
    for (Hub& hub : network_.hubs) hub.cursor = -1;
    forEachHubLink([](Hub& hub, const HubPatch& link) {
      hub.endPatch += std::exchange(hub.cursor, link.tile) != link.tile;
    });
    int32_t start = 0;
    for (Hub& hub : network_.hubs) {
      hub.cursor = -1;
      hub.firstPatch = start;
      start += std::exchange(hub.endPatch, start);
    }
    network_.patches.resize(start);
    forEachHubLink([patches = network_.patches.data()](Hub& hub, const HubPatch& link) {
      hub.endPatch += std::exchange(hub.cursor, link.tile) != link.tile;
      HubPatch& patch = patches[hub.endPatch - 1];
      patch = {patch.pixels | link.pixels, link.tile, link.firstBlock};
    });
  }

  /// Fills every link of a fixed pixel in the direction of its side. It can then leave the search.
  void saturateFixedPixels() {
    const auto side = [](const Block<Value>& block) -> Vector {
      return (block.terminal == -fixed) - (block.terminal == fixed);
    };
    for (int y = 0; y < network_.height; ++y) {
      Block<Value>* block = &network_.blocks[network_.rowStart(y)];
      for (int column = 0; column + 1 < network_.stride; ++column, ++block) {
        const Block<Value>* down = block + network_.stride;
        const Vector own = side(*block);
        const Vector below = side(*down);
        const std::array<Vector, 4> neighbour{rightOf(own, side(block[1])), below,
                                              rightOf(below, side(down[1])), leftOf(side(down[-1]), below)};
        for (int direction = 0; direction < West; ++direction) {
          const Vector out = own > neighbour[direction];
          const Vector in = own < neighbour[direction];
          block->flow[direction] =
              (block->flow[direction] & ~(out | in)) + block->capacity[direction] * (in - out);
        }
        block->hubFlow = (block->hubFlow & (own == 0)) + own * network_.hubLink;
      }
    }
  }

  void sumHubExcess() {
    if (network_.hubs.empty()) return;
    for (Hub& hub : network_.hubs) hub.excess = hub.terminal;
    for (int y = 0; y < network_.height; ++y) {
      const Block<Value>* row = &network_.blocks[network_.rowStart(y)];
      const uint32_t* hubs = &network_.hubOfPixel[network_.rowStart(y) * lanes];
      for (int x = 0; x < network_.width; ++x)
        network_.hubs[hubs[x]].excess += row[x / lanes].hubFlow[x % lanes];
    }
  }

  /// Sweeps up and down until that has cost about as much as a global relabel, or nothing is left to push.
  void pushForAWhile() {
    const auto blocks = static_cast<int64_t>(network_.blocks.size());
    const int64_t scanCost = blocks / 256;
    for (int64_t work = 0; work < blocks * 3 / 2; sweepStep_ = -sweepStep_) {
      const int64_t done = sweep(network_, sweepStep_);
      if (done == 0) break;
      work += done + scanCost;
    }
  }

  /// Swaps the source and the sink.
  void reverse() {
    for (Block<Value>& block : network_.blocks) {
      for (Vector& flow : block.flow) flow = -flow;
      block.terminal = -block.terminal;
      block.hubFlow = -block.hubFlow;
    }
    for (Hub& hub : network_.hubs) hub.excess = -hub.excess;
    std::fill(network_.touched.begin(), network_.touched.end(), 1);
  }

  Mask readSourceSide() const {
    Mask mask(network_.width, network_.height);
    for (int y = 0; y < mask.height; ++y) {
      const Block<Value>* row = &network_.blocks[network_.rowStart(y)];
      const Height* heights = &network_.heights[network_.rowStart(y) * lanes];
      uint8_t* side = mask.row(y);
      for (int x = 0; x < mask.width; ++x) {
        side[x] = -((heights[x] != cutOff) | (row[x / lanes].terminal[x % lanes] == fixed));
      }
    }
    return mask;
  }

  Network<Value> network_;
  Relabeller<Value> relabeller_;
  Value hubLink_;
  int sweepStep_ = 1;
};

}  // namespace
}  // namespace grid

std::unique_ptr<GridFlow> GridFlow::create(int width, int height, const Limits& limits) {
  // Four edges must sum without overflow, as must a terminal and a hub link, and a link both ways.
  constexpr int32_t narrow = grid::Network<int16_t>::fixed;
  if (limits.edge <= narrow / 4 && limits.terminal + limits.hubLink < narrow &&
      limits.hubLink <= narrow / 2) {
    return std::make_unique<grid::Solver<int16_t>>(width, height, limits.hubLink);
  }
  return std::make_unique<grid::Solver<int32_t>>(width, height, limits.hubLink);
}

}  // namespace histocut
