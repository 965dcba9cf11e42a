#pragma once

#include <cstdint>

#include "histocut/flow/grid_network.hpp"
#include "histocut/flow/grid_search.hpp"

namespace histocut::detail::grid {

/// Brings the sets of a row of tiles up to date with those of its blocks that changed. With `swapSides` they
/// describe the graph whose source and sink have changed places.
template <typename Value, int Directions, bool MayHaveHubs>
void refreshTiles(Network<Value>& network, Tiles& tiles, int tileRow, bool swapSides) {
  using Vector = Lanes<Value>;
  const auto steps = network.blockSteps;
  const auto* const blocks = network.template blocks<Directions>();
  const int firstBlock = network.firstBlockOf(tileRow);
  uint8_t* const touched = network.touched.data();
  uint8_t* const queued = network.queued.data();
  const Vector none{};
  const Vector fixed = Vector::all(fixedTerminal<Value> - 1);
  for (int column = 0; column + 1 < steps[1]; ++column) {
    const int place = network.tileRowStart(tileRow) + column;
    Tiles::Nodes& tile = tiles.nodes[place];
    Tiles::Arcs* const arcs = &tiles.arcs[Directions * place];
    for (int row = 0, index = firstBlock + column; row < lanes; ++row, index += steps[1]) {
      if ((touched[index] | queued[index]) == 0) continue;
      touched[index] = queued[index] = 0;
      const auto& block = blocks[index];
      const Star star(&block, steps);
      const auto set = [row](uint64_t& pixels, unsigned bits) {
        reinterpret_cast<uint8_t*>(&pixels)[row] = bits;
      };
      const auto hasRoom = [&](Vector capacity, Vector flow, bool against) __attribute__((always_inline)) {
        return (capacity > (against == swapSides ? flow : none - flow)).bits();
      };
      forEachDirection<Directions>([&](auto d) __attribute__((always_inline)) {
        set(arcs[d].along, hasRoom(block.capacity[d], block.flow[d], true));
        set(arcs[d].against, hasRoom(star.inCapacity[d], star.inFlow[d], false));
      });
      Vector terminal = block.terminal;
      const unsigned tiedToSource = (terminal > fixed).bits();
      set(tile.tiedToSource, tiedToSource);
      set(tile.free, ~(tiedToSource | (terminal < none - fixed).bits()));
      if constexpr (MayHaveHubs) {
        if (!network.hubs.empty()) {
          const Vector flow = network.hubFlows[index];
          set(tiles.hubLinks[place].fromHub, hasRoom(Vector::all(network.hubLink), flow, true));
          set(tiles.hubLinks[place].toHub, hasRoom(Vector::all(network.hubLink), flow, false));
          terminal = terminal - flow;
        }
      }
      const Vector excess = addSaturated(star.netInflow, terminal);
      set(swapSides ? tile.excess : tile.deficit, (excess < none).bits());
      set(swapSides ? tile.deficit : tile.excess, (excess > none).bits());
    }
  }
}

}  // namespace histocut::detail::grid
