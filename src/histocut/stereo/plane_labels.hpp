#pragma once

#include <vector>

#include "histocut/energy/grid_expansion.hpp"
#include "histocut/stereo/plane_costs.hpp"
#include "histocut/stereo/plane_smoothness.hpp"
#include "histocut/stereo/slanted_planes.hpp"

namespace histocut::detail::matching {

/// A plane of disparity for each pixel.
struct PlaneMap {
  Plane<Label> labels;
  std::vector<DisparityPlane> planes;
  float noise = 0;  ///< How far measured disparities typically lie from their planes.
};

/// A plane for each pixel, and the α-expansions that change them. Unlike a Labelling it keeps nothing that
/// spans the image, so moves whose areas do not touch may run at once.
class PlaneLabels {
 public:
  PlaneLabels(const Pair& pair, const DisparityMaps& maps, DisparityRange range, PlaneMap start,
              double smoothness, Team& team);

  const Plane<Label>& labels() const { return labels_; }
  const std::vector<DisparityPlane>& planes() const { return planes_; }

  /// How much noisier the pair is than a clean one, in pixels of disparity.
  float roughness() const { return roughness_; }

  /// The bounding box of each label's pixels.
  std::vector<Rect> extents() const;

  /// Makes room for `count` planes, and returns the first one's label.
  Label addLabels(int count);

  /// Lets the pixels of `area` take a label. It reads one pixel beyond. `member` is the team's.
  void offer(Label label, const Rect& area, int member);

  /// The same for a label that no pixel has yet.
  void offer(Label label, const DisparityPlane& plane, const Rect& area, int member);

  /// Gives a label another plane if that lowers the energy. `extent` holds its pixels.
  void replace(Label label, const DisparityPlane& plane, const Rect& extent, int member);

  Energy energy() const;

 private:
  struct Scratch {
    std::vector<uint8_t> isOpen;
    std::vector<Cost> costs;
    GridExpansion<Cost> move;
  };

  void assign(int x, int y, Label label, Cost cost);

  Team& team_;
  float roughness_;
  std::vector<DisparityPlane> planes_;
  Plane<Label> labels_;
  Plane<Cost> presentCosts_;
  PlaneCosts costs_;
  SiteGraph graph_;
  PlaneSmoothness smoothness_;
  std::vector<Scratch> scratch_;
};

}  // namespace histocut::detail::matching
