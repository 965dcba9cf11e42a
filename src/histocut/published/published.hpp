#pragma once

#include "histocut/energy/grid_cut.hpp"
#include "histocut/published/joint_energy.hpp"

/// The published methods. Each minimises its JointEnergy at the image's own resolution.
namespace histocut::detail {

/// An energy under the user's hard constraints. Only a window of the image needs a graph: the pixels that
/// can be object, and a ring of background around them. Planes that are passed in or out cover that window.
class ConstrainedEnergy {
 public:
  ConstrainedEnergy(const ImageView& image, const CheckedInput& input, CutoutMethod method,
                    const CutoutOptions& options);

  const JointEnergy& energy() const { return energy_; }
  const Rect& window() const { return window_; }
  /// The user's marks, and background where the image is transparent or outside the box.
  const Plane<uint8_t>& marks() const { return marks_; }
  const Plane<float>& dataGains() const { return dataGains_; }

  /// The graph of the smoothness term and, with a positive weight, the hubs of the histogram term.
  GridCut buildGraph(double hubWeight) const;
  /// The window's mask, laid on an empty image.
  Mask wholeMask(const Mask& mask) const;

 private:
  JointEnergy energy_;
  Rect window_;
  Plane<uint8_t> marks_;
  Plane<float> dataGains_;
};

/// Thesis 2.1.4; Tang, Gorelick, Veksler and Boykov 2013.
CutoutResult oneCut(const ImageView& image, const CheckedInput& input, const CutoutOptions& options,
                    Team& team, const Progress& progress);

/// Thesis 2.1.3, algorithm 1; Rother, Kolmogorov and Blake 2004, with histograms for colour models.
CutoutResult grabCut(const ImageView& image, const CheckedInput& input, const CutoutOptions& options,
                     Team& team, const Progress& progress);

/// Thesis 2.1.5, algorithm 2; Gorelick, Schmidt and Boykov 2013.
CutoutResult fastTrustRegion(const ImageView& image, const CheckedInput& input, const CutoutOptions& options,
                             Team& team, const Progress& progress);

/// Whichever of the three the options name.
CutoutResult publishedCut(const ImageView& image, const CheckedInput& input, const CutoutOptions& options,
                          Team& team, const Progress& progress);
Energy publishedEnergy(const ImageView& image, const MaskView& mask, const CheckedInput& input,
                       const CutoutOptions& options);

}  // namespace histocut::detail
