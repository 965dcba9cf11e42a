#include "histocut/flow/grid_flow.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include "histocut/flow/grid_solver.hpp"

namespace histocut::detail {
namespace grid {
namespace {

template <typename Value>
class PushRelabelFlow final : public GridFlow {
 public:
  PushRelabelFlow(int width, int height, Value hubLink)
      : solver_(width, height, 1, Kernels<Value>::template of<4, true>()),
        hubLink_(hubLink),
        row_(divideUp(width, lanes) * lanes) {}

  void setEdges(int y, int direction, const int32_t* capacities) override {
    const auto [dx, dy] = gridSteps[direction];
    if (y + dy >= network_.height) return;
    narrowRow(capacities);
    if (dx != 0) row_[dx < 0 ? 0 : network_.width - 1] = 0;
    solver_.setEdges(y, direction, row_.data());
  }

  void setTerminals(int y, const int32_t* terminals) override {
    narrowRow(terminals);
    solver_.setTerminals(y, row_.data());
  }

  void setHubs(const PlaneView<uint32_t>& hubOfPixel, std::span<const int64_t> terminals) override {
    network_.hubLink = hubLink_;
    network_.hubs.resize(terminals.size());
    network_.hubHeights.resize(terminals.size());
    for (size_t i = 0; i < terminals.size(); ++i) network_.hubs[i].terminal = terminals[i];
    network_.hubFlows.resize(network_.blockCount());
    network_.hubOfPixel.resize(network_.heights.size());
    for (int y = 0; y < network_.height; ++y) {
      std::copy_n(hubOfPixel.row(y), network_.width, &network_.hubOfPixel[network_.rowStart(y) * lanes]);
    }
    findPatches();
  }

  Mask solve(Team& team, const Progress& progress) override {
    Mask mask(network_.width, network_.height);
    solver_.start(team);
    solver_.maximiseFlow(team, progress);
    solver_.writeSourceSide(team, 255, mask.data.data());
    return mask;
  }

 private:
  void narrowRow(const int32_t* values) {
    constexpr int32_t fixed = fixedTerminal<Value>;
    Value* const __restrict row = row_.data();
    for (int x = 0, width = network_.width; x < width; ++x)
      row[x] = static_cast<Value>(std::min(std::max(values[x], -fixed), +fixed));
  }

  /// Calls visit(hub, patch with one pixel) for all pixels, tile by tile.
  template <typename Visit>
  void forEachHubLink(Visit visit) {
    for (int top = 0; top < network_.height; top += lanes) {
      for (int left = 0; left < network_.width; left += lanes) {
        const int tile = network_.tileRowStart(top / lanes) + left / lanes;
        const int firstBlock = network_.firstBlockOf(top / lanes) + left / lanes;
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

  Solver<Value> solver_;
  Network<Value>& network_ = solver_.network();
  Value hubLink_;
  std::vector<Value> row_;
};

}  // namespace
}  // namespace grid

std::unique_ptr<GridFlow> GridFlow::create(int width, int height, const Limits& limits) {
  // Four edges must sum without overflow, as must a terminal and a hub link, and a link both ways.
  constexpr int32_t narrow = grid::fixedTerminal<int16_t>;
  if (limits.edge <= narrow / 4 && limits.terminal + limits.hubLink < narrow &&
      limits.hubLink <= narrow / 2) {
    return std::make_unique<grid::PushRelabelFlow<int16_t>>(width, height, limits.hubLink);
  }
  return std::make_unique<grid::PushRelabelFlow<int32_t>>(width, height, limits.hubLink);
}

}  // namespace histocut::detail
