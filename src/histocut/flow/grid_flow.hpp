#pragma once

#include <cstdint>
#include <limits>
#include <memory>
#include <span>

#include "histocut/core/grid_steps.hpp"
#include "histocut/core/plane.hpp"
#include "histocut/core/progress.hpp"
#include "histocut/core/team.hpp"

namespace histocut::detail {

/// Exact minimum cuts of a pixel grid whose pixels may each be linked to one hub node.
///
/// With x = 1 on the source side, it minimises
///
///     sum of edge(p, q) [x_p != x_q] + sum of hubLink [x_p != x_hub(p)] - sum of terminal(v) x_v
///
/// over pixels and hubs v. Of all minimisers it returns the smallest source side, so the answer depends on
/// the graph alone. Terminals may be set again after a solve; the next one starts from the flow it left.
class GridFlow {
 public:
  /// Terminals that tie a pixel to one side.
  static constexpr int32_t fixedSource = std::numeric_limits<int32_t>::max();
  static constexpr int32_t fixedSink = -fixedSource;
  static constexpr int32_t maxCapacity = 1 << 27;

  /// Bounds on the magnitudes that will be set, each at most maxCapacity. They choose between 16-bit
  /// arithmetic (edge < 8192 and terminal + hubLink < 32767) and the slower 32-bit.
  struct Limits {
    int32_t edge = 0;
    int32_t terminal = 0;
    int32_t hubLink = 0;  ///< The capacity of every link between a pixel and its hub.
  };

  /// A grid without edges or terminals.
  static std::unique_ptr<GridFlow> create(int width, int height, const Limits& limits);
  virtual ~GridFlow() = default;

  /// Sets the edges from each pixel of row y along gridSteps[direction], before the first solve. Those that
  /// would leave the grid are ignored.
  virtual void setEdges(int y, int direction, const int32_t* capacities) = 0;

  /// Sets the terminals of row y: positive draws a pixel to the source side.
  virtual void setTerminals(int y, const int32_t* terminals) = 0;

  /// Links each pixel to a hub, before the first solve. There is one terminal for each hub.
  virtual void setHubs(const PlaneView<uint32_t>& hubOfPixel, std::span<const int64_t> terminals) = 0;

  /// 255 on the smallest source side of a minimum cut, and 0 elsewhere.
  virtual Mask solve(Team& team, const Progress& progress = {}) = 0;

  /// The same on the calling thread alone.
  Mask solve(const Progress& progress = {}) {
    Team alone(1);
    return solve(alone, progress);
  }
};

}  // namespace histocut::detail
