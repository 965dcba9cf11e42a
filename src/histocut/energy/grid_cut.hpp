#pragma once

#include <memory>
#include <span>

#include "histocut/core/function_ref.hpp"
#include "histocut/flow/grid_flow.hpp"

namespace histocut::detail {

/// A binary energy with real weights, rounded onto a GridFlow whose source side is the object:
///
///     smoothness × sum of affinity / distance over cut pairs + hubWeight × sum over bins of the smaller side
///       - sum of gain over the object.
///
/// A hub is an extra node that is linked to all pixels of one colour bin. Only the published methods use
/// them.
///
/// The scale follows the weights: one unit of capacity is at most 1/32 of a unit of energy while they are
/// below 300,000, and is never more than 1/30,000 of all that a pixel's links can hold.
class GridCut {
 public:
  /// Writes the affinities, from 0 to 1, of row y to its neighbours along gridSteps[direction].
  using AffinityRow = FunctionRef<void(int y, int direction, float* affinities)>;

  struct Weights {
    double smoothness = 0;
    int connectivity = 8;
    double hubWeight = 0;
  };

  GridCut(int width, int height, const Weights& weights, AffinityRow affinityRow);

  /// Adds the histogram term. `backgroundOutside` counts each bin's background pixels beyond the grid.
  void linkBins(const PlaneView<uint32_t>& bins, std::span<const int32_t> backgroundOutside);

  /// The smallest best object that obeys the marks. Each call starts from the flow of the one before.
  Mask solve(const Plane<float>& gains, const Plane<uint8_t>& marks, const Progress& progress = {});

  /// The same, on a team's threads.
  Mask solve(const Plane<float>& gains, const Plane<uint8_t>& marks, Team& team,
             const Progress& progress = {});

 private:
  double scale_;
  GridFlow::Limits limits_;
  std::unique_ptr<GridFlow> flow_;
};

}  // namespace histocut::detail
