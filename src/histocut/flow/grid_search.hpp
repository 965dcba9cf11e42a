#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "histocut/core/function_ref.hpp"
#include "histocut/core/team.hpp"
#include "histocut/flow/grid_network.hpp"

namespace histocut::detail::grid {

/// What a search must know of the grid. Each number is a set of the 8×8 pixels of a tile, with bit 8 row +
/// column.
struct Tiles {
  struct Nodes {
    uint64_t free, deficit, excess, tiedToSource;
  };
  /// The neighbour along a direction, or against it, can push to the pixel.
  struct Arcs {
    uint64_t along, against;
  };
  struct HubLinks {
    uint64_t fromHub, toHub;
  };

  std::vector<Nodes> nodes;
  std::vector<Arcs> arcs;  ///< For each tile, each direction.
  std::vector<HubLinks> hubLinks;
};

/// The global relabel: a breadth-first search back from the deficits, a tile at a time, that sets the heights
/// to the distances. Threads take slabs of the tiles.
class TileSearch {
 public:
  /// Brings a row of tiles up to date with those of its blocks that changed.
  using Refresh = FunctionRef<void(Tiles& tiles, int tileRow)>;

  explicit TileSearch(Frame& frame);
  ~TileSearch();

  /// Relabels, and queues the blocks whose excess can reach a deficit. Returns whether any excess can: if
  /// none does, the flow is maximal.
  bool relabel(Team& team, Refresh refresh);

  /// How many more pixels have excess than have a deficit. It comes before any search.
  int64_t excessBalance(Team& team, Refresh refresh);

  /// The tiles that the last search visited, each as often as it did so.
  int64_t visits() const { return visits_; }

  /// Writes `mark` for the pixels that the source's excess reaches, and 0 for the others. `refresh` must swap
  /// the sides, so that those are the pixels that reach a deficit.
  void writeSourceSide(Team& team, Refresh refresh, uint8_t mark, uint8_t* side);

 private:
  struct Search {
    uint64_t unseen = 0;
    uint64_t next = 0;      ///< Its part of the next level.
    uint64_t feedsHub = 0;  ///< Pixels that an unseen hub can push to.
    int firstBlock = 0;
  };
  struct Front {
    uint64_t pixels;
    int tile;
  };

  /// The tiles of the next level, each listed once.
  struct Level {
    Search* searches;
    int* tiles;
    int count = 0;

    [[gnu::always_inline]] void reach(int tile, uint64_t pixels) {
      Search& search = searches[tile];
      pixels &= search.unseen;
      search.unseen ^= pixels;
      tiles[count] = tile;
      count += static_cast<int>(search.next == 0) & static_cast<int>(pixels != 0);
      search.next |= pixels;
    }
  };

  /// One thread's share of a level. Tiles at its rim, and those that reach a hub, are left to the caller.
  struct alignas(64) Slab {
    std::unique_ptr<Front[]> fronts;  ///< Those that are left fill it from the end.
    std::array<std::unique_ptr<int[]>, 2> levels;
    std::array<int, 2> counts{};
    int leftOver = 0;
  };

  void start(Team& team, Refresh refresh, int side);
  void search(Team& team, Refresh refresh, int side);
  void advanceSlab(int index, int count, int turn, Height height);
  void advanceRest(int count, int turn, Height height);
  int spread(std::span<const Front> fronts, Level next, Height height);
  template <int Directions>
  int spreadAlong(std::span<const Front> fronts, Level next, Height height);
  void reachHub(uint32_t index, Height height);
  bool queueLiveExcess();

  Frame& frame_;
  Tiles tiles_;
  std::vector<Search> search_;
  std::vector<Slab> slabs_;
  std::vector<uint32_t> nextHubs_;
  int64_t visits_ = 0;
};

}  // namespace histocut::detail::grid
