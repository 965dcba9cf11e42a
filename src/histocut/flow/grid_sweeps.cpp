// The wasm compiles this file for size.
#include "histocut/flow/grid_sweeps.hpp"

#include <algorithm>
#include <atomic>
#include <utility>

namespace histocut::detail::grid {
namespace {

/// A shorter sweep is over before threads could share it.
constexpr int64_t leastSharedVisits = 1000;

}  // namespace

Sweeps::Sweeps(Frame& frame) : frame_(frame) {}
Sweeps::~Sweeps() = default;

Work Sweeps::run(Team& team, int64_t searchVisits, const Discharges& discharge) {
  const int64_t budget = 3 * (frame_.blockCount() + searchVisits);
  const int64_t scanCost = frame_.blockCount() / 4096;
  Work sum;
  for (int64_t cost = 0; cost < budget;) {
    const Work work = sweep(team, discharge);
    if (work.visits == 0) break;
    sum += work;
    // A visit that raises no pixel has followed heights that still hold, so it counts for less.
    cost += 2 * work.visits + 7 * work.raises + scanCost;
  }
  return sum;
}

Work Sweeps::sweep(Team& team, const Discharges& discharge) {
  step_ = -step_;
  const int threads = lastVisits_ >= leastSharedVisits ? team.size() : 1;
  if (std::ssize(slabs_) < threads) slabs_.resize(threads);
  for (Slab& slab : slabs_) slab.hubInflows.resize(frame_.hubs.size());
  Work work = frame_.hubs.empty() ? Work{} : sweepHubs(team, threads, discharge);
  work += threads > 1 ? sweepSlabs(team, discharge)
                      : discharge.ofChunks({0, frame_.chunkCount(), step_, slabs_[0].hubInflows.data()});
  for (Slab& slab : std::span(slabs_.data(), threads)) {
    for (size_t hub = 0; hub < frame_.hubs.size(); ++hub)
      frame_.hubs[hub].excess += std::exchange(slab.hubInflows[hub], 0);
  }
  lastVisits_ = work.visits;
  return work;
}

/// Gives each thread a slab with as many busy chunks as the others. Between the slabs lie seams that are
/// wider than two blocks can reach, which are swept afterwards.
Work Sweeps::sweepSlabs(Team& team, const Discharges& discharge) {
  const int count = team.size();
  const int halfSeam = frame_.blockMargin / chunkBlocks + 3;
  const auto total = static_cast<int64_t>(std::ranges::count(frame_.busy, 1));
  for (int slab = 0, chunk = 0, seen = 0; slab < count; ++slab) {
    while (seen < total * slab / count) seen += frame_.busy[chunk++];
    slabs_[slab].firstChunk = chunk;
  }
  team.forEach(count, [&](int slab, int) {
    const int first = slab == 0 ? 0 : slabs_[slab].firstChunk + halfSeam;
    const int end = slab + 1 == count ? frame_.chunkCount() : slabs_[slab + 1].firstChunk - halfSeam;
    slabs_[slab].work = discharge.ofChunks({first, end, step_, slabs_[slab].hubInflows.data()});
  });
  Work work = slabs_[0].work;
  for (int slab = 1, end = 0; slab < count; ++slab) {
    const int first = std::max(slabs_[slab].firstChunk - halfSeam, end);
    end = std::min(slabs_[slab].firstChunk + halfSeam, frame_.chunkCount());
    work += slabs_[slab].work;
    work += discharge.ofChunks({first, end, step_, slabs_[0].hubInflows.data()});
  }
  return work;
}

/// Hubs share no pixels, so any thread can take any of them.
Work Sweeps::sweepHubs(Team& team, int threads, const Discharges& discharge) {
  const int tasks = threads > 1 ? 4 * threads : 1;
  const size_t count = frame_.hubs.size();
  const auto share = divideUp<size_t>(count, tasks);
  std::atomic<int64_t> looked = 0;
  team.forEach(tasks, [&](int task, int) {
    int64_t sum = 0;
    for (size_t i = task * share; i < std::min((task + 1) * share, count); ++i) {
      if (frame_.hubs[i].excess <= 0 || frame_.hubHeights[i] == cutOff) continue;
      sum += 1 + discharge.ofHub(frame_.hubs[i], frame_.hubHeights[i]);
    }
    looked += sum;
  });
  const int64_t visits = looked > 0 ? divideUp<int64_t>(looked + std::ssize(frame_.hubs) / 8, lanes) : 0;
  return {visits, visits};
}

}  // namespace histocut::detail::grid
