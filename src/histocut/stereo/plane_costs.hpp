#pragma once

#include <array>
#include <span>
#include <vector>

#include "histocut/energy/costs.hpp"
#include "histocut/stereo/features.hpp"
#include "histocut/stereo/semi_global.hpp"

namespace histocut::detail::matching {

/// What it costs a pixel of the left view to lie on a plane: how unlike its match it is, to a quarter of a
/// pixel, and how far the plane is from an anchor. If the right view's map puts something nearer at the
/// match, the pixel is hidden and pays a fixed cost. If it puts something farther there, the pixel pays
/// extra.
class PlaneCosts {
 public:
  /// `maps` must outlive the object. `anchor` has no gaps. `roughness` is the noise in `maps` beyond that of
  /// a clean pair, in pixels: the more there is, the less one pixel's match counts against the anchor.
  PlaneCosts(const Pair& pair, const DisparityMaps& maps, DisparityMap anchor, DisparityRange range,
             float roughness, Team& team);

  /// Over `area`, row by row, and `forbidden` where `isOpen` is 0. That has rows of `stride` bytes, and 16 to
  /// spare at its end. The costs are kept in `room`, which grows as needed.
  std::span<Cost> of(const DisparityPlane& plane, const Rect& area, const uint8_t* isOpen, int stride,
                     std::vector<Cost>& room) const;

  /// The costs of the anchor along a row.
  void ofAnchor(int y, Cost* costs) const;

 private:
  static constexpr int phases = 4;
  static constexpr int blockSide = 8;
  using Packed = std::array<uint8_t, featureCount>;

  /// For sixteen pixels.
  struct Matches {
    std::array<simd::F32x4, 4> cost;
    std::array<simd::I32x4, 4> isHidden;
  };
  using Disparities = std::array<simd::F32x4, 4>;

  Disparities measuredAt(int x, int y) const;
  Matches match(int x, int y, const Disparities& disparities) const;
  std::array<simd::I32x4, 4> costsAt(int x, int y, const Disparities& disparities) const;
  void calibrate(float margin);

  Features left_;
  Support support_;
  Plane<Packed> right_;  ///< At `phases` places for each pixel.
  const DisparityMaps& maps_;
  DisparityMap anchor_;
  DisparityRange range_;
  float trust_;
  float depthMargin_;
  Plane<float> hiddenCosts_;  ///< For each square of `blockSide` pixels.
};

}  // namespace histocut::detail::matching
