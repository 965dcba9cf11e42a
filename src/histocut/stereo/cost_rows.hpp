#pragma once

#include <array>
#include <vector>

#include "histocut/core/team.hpp"
#include "histocut/stereo/features.hpp"
#include "histocut/stereo/stereo.hpp"

namespace histocut::detail::matching {

/// A byte for each disparity, in whole vectors, for each pixel of a row.
using CostRow = std::vector<simd::U8x16>;

/// The cost volume, a row at a time from the top, smoothed over 3×3 pixels. The lanes past the end of the
/// range hold 255.
class CostRows {
 public:
  CostRows(const Pair& pair, DisparityRange range, Team& team);

  int vectorsPerPixel() const { return vectors_; }
  const Bytes& leftShade() const { return left_[Shade]; }
  const Bytes& rightShade() const { return right_[Shade]; }

  void next(CostRow& costs);

 private:
  void reverseRightRow(int y);
  void compareRow(int y, CostRow& costs);

  Features left_;
  Features right_;
  Bytes plainness_;
  DisparityRange range_;
  int vectors_;
  int y_ = 0;
  Bytes reversed_;  ///< A row for each feature, so that a pixel's candidates lie in the order of disparity.
  std::array<CostRow, 3> raw_;
};

}  // namespace histocut::detail::matching
