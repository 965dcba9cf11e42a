#pragma once

#include <array>
#include <vector>

#include "histocut/core/plane.hpp"
#include "histocut/energy/costs.hpp"
#include "histocut/stereo/stereo.hpp"
#include "histocut/stereo/view.hpp"

namespace histocut::detail::matching {

/// The cost of two planes at neighbouring pixels: the truncated gap between them halfway, so that a crease is
/// nearly free and a slope wholly so, weighted down across edges in the image. It is a metric.
class PlaneSmoothness final : public Pairwise {
 public:
  /// Labels index `planes`, which may grow and must outlive the object.
  PlaneSmoothness(const View& view, const std::vector<DisparityPlane>& planes, double weight);

  /// Must hear of every pixel's label, and of each change.
  void setLabel(Site site, Label label);

  /// Marks in `isOpen`, row by row, the pixels of `area` whose own plane is at least `tolerance` from
  /// `plane`. The others have little to gain, and deciding between nearly equal costs is most of a cut's
  /// work. Returns the bounds of the marked pixels.
  Rect markUnlike(const DisparityPlane& plane, const Rect& area, float tolerance, uint8_t* isOpen) const;

  /// What the edges between a pixel and those of other labels would cost more if its label had `plane`.
  Cost riseAround(const Plane<Label>& labels, int x, int y, const DisparityPlane& plane) const;

  Cost cost(const Edge& edge, Label first, Label second) const override;
  void expansionCosts(Edge start, int count, const Label* labels, Label alpha, Cost* now, Cost* firstMoved,
                      Cost* secondMoved) const override;

 private:
  std::array<float, 2> midpointOf(const Edge& edge) const;

  const std::vector<DisparityPlane>& planes_;
  int width_;
  int siteCount_;
  std::vector<float> weights_;  ///< By the edge's index.
  // Each pixel's plane, so that a row's costs need no look-ups.
  std::vector<float> a_;
  std::vector<float> b_;
  std::vector<float> c_;
};

}  // namespace histocut::detail::matching
