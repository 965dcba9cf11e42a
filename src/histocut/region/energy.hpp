#pragma once

#include "histocut/energy/grid_cut.hpp"
#include "histocut/region/color_model.hpp"
#include "histocut/region/cue.hpp"

namespace histocut::detail::region {

/// The side of the squares that have histograms of their own, counted from the image's corner.
inline constexpr int cellSize = 32;

/// The one energy of `auto`, the editor's corrections and `segment`. For an object S:
///
///     data       = − data × Σ over p in S of the cue's log-odds at p, clipped
///     histogram  = local × Σ over cells of [h(S in the cell) − Σ over bins of h(S in the cell and the bin)]
///                  − detail × Σ over p in S of (the log-likelihood ratio of p's colour − its mean around p)
///     smoothness = boundary × √s × Σ over neighbours on different sides of their affinity / their distance
///
///     affinity   = edgeFloor + (1 − edgeFloor) exp(−‖ΔI‖² / (edgeSpread σ²))
///
/// Here h(A) = n ln n + m ln m, if n of the pixels in question are in A and m are not, counting those that a
/// cell borrows from the view. ΔI is the difference of two opponent colours, and σ² its mean square in the
/// view. One of the network's pixels is s pixels wide. An exact prior's log-odds are added after the
/// clipping.
///
/// Every term is measured from the empty mask, and is a sum over cells. The same formulas hold at each level
/// of the pyramid.
class RegionEnergy {
 public:
  /// The pyramid and the cue must outlive it.
  RegionEnergy(const Pyramid& pyramid, const Cue& cue, const Weights& weights);

  const Pyramid& pyramid() const { return pyramid_; }
  const Cue& cue() const { return cue_; }
  const Weights& weights() const { return weights_; }
  const ColorModel& colors() const { return colors_; }

  /// The log-odds of the data term, before the user's weight.
  Plane<float> logOdds(const Window& window) const;
  /// How much each pixel lowers the terms that are linear in S by being object.
  Plane<float> linearGains(const Window& window, const Plane<Palette::Bin>& bins) const;
  /// The graph of the smoothness term, for the RGB pixels of a window at some level.
  GridCut graph(int level, const Pixels& pixels) const;

  /// The share of one cell in the energy of a mask at full size. The mask covers `area` of the image.
  Energy ofCell(const Rect& cell, const MaskView& mask, const Rect& area) const;

 private:
  /// Adds an exact prior's log-odds, if there is one.
  Plane<float> withPrior(Plane<float> values, const Window& window, float weight) const;
  float affinity(int level, float square) const;
  /// The square root of the number of a level's pixels that one of the network's spans.
  double magnification(int level) const;
  double boundaryWeight(int level) const;
  double boundaryCost(const Rect& cell, const MaskView& mask, const Rect& area) const;

  const Pyramid& pyramid_;
  const Cue& cue_;
  Weights weights_;
  ColorModel colors_;
  ScaledMap clipped_;            ///< The cue's log-odds.
  ScaledMap smoothGains_;        ///< The part of `linearGains` that does not depend on a pixel's own colour.
  std::vector<float> falloffs_;  ///< Of the affinity with squared contrast, for each level in use.
};

/// The level at which a view's pixels are about as fine as the network's.
int coarsestLevel(const Rect& view);

/// The cells of a plane that touch `part` of it, and the pixels of one of those.
Rect cellsOver(const Rect& part);
Rect cellAt(int column, int row, const Rect& plane);

/// The sum of `data`, `smoothness` and `histogram`.
Energy operator+(const Energy& a, const Energy& b);
inline constexpr Energy noEnergy{.data = 0, .smoothness = 0, .histogram = 0};

/// The energy of a mask that covers `area` of the image, kept by cell so that a change is cheap to follow.
class EnergyByCell {
 public:
  /// The area must start at a corner of a cell.
  EnergyByCell(const RegionEnergy& energy, const Rect& area);

  /// Scores the cells that are not 0 in `stale` again, or else all of them, and returns the total.
  Energy update(const MaskView& mask, const Mask* stale, Team& team);

 private:
  const RegionEnergy& energy_;
  Rect area_;
  Plane<std::array<float, 3>> terms_;
};

}  // namespace histocut::detail::region
