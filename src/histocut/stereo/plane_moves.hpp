#pragma once

#include <optional>

#include "histocut/stereo/plane_labels.hpp"

namespace histocut::detail::matching {

/// Which planes are offered to the pixels, and where. Most moves work in square cells, and each odd `shift`
/// moves the cells by half a side. No move raises the energy.
class PlaneMoves {
 public:
  PlaneMoves(PlaneLabels& pixels, const DisparityMap& measured, Team& team)
      : pixels_(pixels), measured_(measured), team_(team) {}

  /// In each cell, offers the plane that most of its measured disparities lie on. Such planes reach into wide
  /// areas with no texture or no match.
  void fitWide(int cellSide, int shift, Progress progress);

  /// In each cell, offers a plane for the measured disparities that are far from their pixel's plane.
  void explainStrays(int cellSide, int shift, Progress progress);

  /// Fits each plane again to the measured disparities of the pixels that it has won.
  void refit(Progress progress);

  /// Where two planes meet in a step, offers each to the pixels across it.
  void placeSteps(int shift, Progress progress);

 private:
  struct Cells {
    std::vector<Rect> cells;
    std::vector<Rect> areas;  ///< The cells, grown by a reach.
  };
  using Proposal = std::optional<DisparityPlane>;

  Rect around(const Rect& area, int reach) const {
    return area.grown(reach).intersection(measured_.bounds());
  }
  Cells cellsOf(int cellSide, int reach, int shift) const;
  void offerInCells(const Cells& grid, const Reports& reports,
                    FunctionRef<Proposal(const Rect&, Random&)> propose);
  std::vector<std::pair<Label, Rect>> stepsIn(const Rect& cell) const;

  PlaneLabels& pixels_;
  const DisparityMap& measured_;
  Team& team_;
};

}  // namespace histocut::detail::matching
