#pragma once

#include "histocut/region/energy.hpp"

namespace histocut::detail::region {

/// Lowers the energy of a mask at one level. Each step fits the cells' histograms to the mask, and then cuts
/// a part of it with those and the rest of the mask held fixed, so no step can raise the energy.
class LevelCut {
 public:
  /// The mask and the marks cover the window, and the mask obeys the marks.
  LevelCut(const RegionEnergy& energy, const Window& window, Mask& mask, const Plane<uint8_t>& marks,
           Team& team);

  /// One cut of the whole window.
  void cutAll();
  /// Cuts a tile around each cell on the boundary; or, after the first time, around those whose mask has
  /// changed much since. The time follows the length of the boundary, and the graphs' memory is constant.
  void cutTiles(const Progress& progress);
  /// Whether the last step left no cell worth cutting again.
  bool isSettled() const;
  /// Not 0 for the cells whose share of the energy the last step may have changed.
  const Mask& changedCells() const { return changed_; }

 private:
  struct Change {
    int pixels = 0;
    Rect bounds;
  };

  void fitHistograms(const Mask& wanted);
  Plane<float> gainsIn(const Rect& part, const Pixels& pixels) const;
  /// Cuts one tile with the histograms held fixed. A pixel is free if it is unmarked, is not on a rim that
  /// the tile shares with the rest of the mask, and is either near the boundary or on the side that its gain
  /// opposes.
  Change cut(const Rect& tile, bool nearBoundaryOnly);
  void record(const Change& change);
  std::vector<Rect> tilesToCut(const Mask& cells) const;

  const RegionEnergy& energy_;
  Window window_;
  Mask& mask_;
  const Plane<uint8_t>& marks_;
  Team& team_;
  Plane<Histogram> slopes_;  ///< For each cell; empty if they are yet to be fitted to its present mask.
  Mask waiting_;             ///< The cells to cut in the next step.
  Mask changed_;
};

}  // namespace histocut::detail::region
