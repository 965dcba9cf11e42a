#pragma once

#include <array>
#include <vector>

#include "histocut/image/palette.hpp"
#include "histocut/region/scaled_map.hpp"
#include "histocut/region/weights.hpp"

namespace histocut::detail::region {

/// One value for each bin.
using Histogram = std::vector<float>;
/// Background, then object.
using Histograms = std::array<Histogram, 2>;

/// The colours of the object and of its background in a view, as the cue divides them. Each cell of the
/// photo has histograms of its own, to which these add a few pixels, so that no bin is ever empty.
class ColorModel {
 public:
  ColorModel(const Pyramid& pyramid, const ScaledMap& logOdds, const Weights& weights);

  Plane<Palette::Bin> binsOf(const Pixels& pixels) const { return palette_.binsOf(pixels); }

  /// The log-likelihood ratio of object to background for each bin, in the whole view.
  const Histogram& ratios() const { return ratios_; }
  /// The mean of those ratios around each place, on the cue's grid: what the network has seen of them
  /// already.
  const ScaledMap& meanRatios() const { return meanRatios_; }

  /// The counts of a cell that is divided by a mask. Transparent pixels are left out.
  Histograms count(const Pixels& pixels, const Mask& mask) const;
  /// The thesis's histogram and volume terms for a cell's counts, less those of a cell with no object.
  double entropy(const Histograms& counts) const;
  /// How fast `entropy` falls as a pixel of each bin joins the object. It is concave, so a step that these
  /// slopes approve lowers it at least as much as they say.
  Histogram slopes(const Histograms& counts) const;

 private:
  ColorModel(const Pixels& samples, const ScaledMap& logOdds, const Weights& weights);

  Palette palette_;
  Histograms borrowed_;
  double borrowedEntropy_ = 0;  ///< Of the object's side.
  Histogram ratios_;
  ScaledMap meanRatios_;
};

}  // namespace histocut::detail::region
