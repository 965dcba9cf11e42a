#pragma once

#include <cstdint>
#include <vector>

#include "histocut/core/function_ref.hpp"
#include "histocut/core/team.hpp"
#include "histocut/flow/grid_network.hpp"

namespace histocut::detail::grid {

/// Visits to blocks, and how many times they raised a pixel.
struct Work {
  int64_t visits = 0;
  int64_t raises = 0;

  void operator+=(const Work& more) {
    visits += more.visits;
    raises += more.raises;
  }
};

/// A range of chunks to discharge, in rising order if `step` is 1 and in falling order if it is −1. What goes
/// to the hubs is added to `hubInflows`.
struct ChunkRange {
  int first;
  int end;
  int step;
  int64_t* hubInflows;
};

/// Passes over all nodes with excess, in memory order and against it by turns, so that excess can ride a
/// sweep across the whole grid. Threads take slabs of the grid that no push can bridge.
class Sweeps {
 public:
  struct Discharges {
    FunctionRef<Work(const ChunkRange&)> ofChunks;
    /// Returns how many pixels it looked at.
    FunctionRef<int64_t(Hub&, Height&)> ofHub;
  };

  explicit Sweeps(Frame& frame);
  ~Sweeps();

  /// Sweeps until that has cost about as much as a search that visits so many tiles, or no excess can move.
  Work run(Team& team, int64_t searchVisits, const Discharges& discharge);

 private:
  /// One thread's share of a sweep.
  struct Slab {
    int firstChunk = 0;
    Work work;
    std::vector<int64_t> hubInflows;
  };

  Work sweep(Team& team, const Discharges& discharge);
  Work sweepSlabs(Team& team, const Discharges& discharge);
  Work sweepHubs(Team& team, int threads, const Discharges& discharge);

  Frame& frame_;
  std::vector<Slab> slabs_;
  int step_ = -1;
  int64_t lastVisits_ = 0;
};

}  // namespace histocut::detail::grid
