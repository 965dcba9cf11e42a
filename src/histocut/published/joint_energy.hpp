#pragma once

#include <optional>

#include "histocut/image/color_bins.hpp"
#include "histocut/problem/checked_input.hpp"

namespace histocut::detail {

/// The three energies of the thesis (equation 3.1) on one image, with the weights that options leave open.
/// For an object S among all pixels, with h(S) = |S| ln |S| + |rest| ln |rest|:
///
///     OneCut    histogramWeight × sum over bins of the smaller side            + smoothness + data
///     Ftr       the same + h(S)                                                + smoothness + data
///     GrabCut   histogramWeight × (h(S) - sum over bins of h(S within the bin)) + smoothness + data
///
/// `data` is the prior's negative log-likelihood; in OneCut, also the box's pixels that are left out.
class JointEnergy {
 public:
  /// `method` picks the energy, whatever the options say. The box and the prior refer to `pixels`.
  JointEnergy(Pixels pixels, CutoutMethod method, const CutoutOptions& options,
              const std::optional<Rect>& box, const std::optional<Prior>& prior);

  Energy evaluate(const MaskView& mask) const;
  /// h(S) for an object of this many pixels.
  double volume(double objectPixels) const;
  /// How much lower `data` is for each pixel of `area` when that pixel is object.
  Plane<float> dataGains(const Rect& area) const;
  /// The contrast weight, from 0 to 1, of each squared colour difference, in place.
  void toAffinities(float* squares, int count) const;

  const Pixels& pixels() const { return pixels_; }
  const ColorBins& bins() const { return bins_; }
  double smoothness() const { return smoothness_; }
  double histogramWeight() const { return histogramWeight_; }
  int connectivity() const { return connectivity_; }

 private:
  double boundaryCost(const MaskView& mask) const;
  double dataCost(const MaskView& mask) const;
  double overlapWeight(const Rect& box) const;

  CutoutMethod method_;
  Pixels pixels_;
  ColorBins bins_;
  int connectivity_;
  double falloff_ = 0;  ///< 1 / (2 σ²), or 0 for plain Potts.
  double smoothness_ = 0;
  double histogramWeight_ = 0;
  double dataWeight_;
  Rect balloon_;  ///< Its pixels pay for being background.
  Plane<float> priorLogOdds_;
  double emptyDataCost_ = 0;
};

}  // namespace histocut::detail
