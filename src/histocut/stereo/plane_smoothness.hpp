#pragma once

#include <array>
#include <vector>

#include "histocut/energy/costs.hpp"
#include "histocut/stereo/stereo.hpp"
#include "histocut/stereo/view.hpp"

namespace histocut::matching {

/// The cost of two planes at neighbouring pixels: the truncated gap between them halfway, so that a crease is
/// nearly free and a slope wholly so, weighted down across edges in the image. It is a metric.
class PlaneSmoothness final : public Pairwise {
 public:
  /// Labels index `planes`, which may grow and must outlive the object.
  PlaneSmoothness(const View& view, const std::vector<DisparityPlane>& planes, double weight);

  /// Must hear of every pixel's label, and of each change.
  void setLabel(Site site, Label label);

  /// Forbids `plane` to the pixels of `area` whose own plane is within `tolerance` of it. They have little to
  /// gain, and deciding between nearly equal costs is most of a cut's work. Returns whether any are left.
  bool forbidAlike(const DisparityPlane& plane, const Rect& area, float tolerance,
                   std::span<Cost> costs) const;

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

}  // namespace histocut::matching
