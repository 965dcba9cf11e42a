#include "histocut/stereo/cost_rows.hpp"

#include <algorithm>

#include "histocut/core/math.hpp"

namespace histocut::detail::matching {
namespace {

using namespace simd;

constexpr CostLimits limits{.census = 16, .gradient = 16, .colour = 9, .shade = 7};

/// For a candidate that is blank or out of view: more than a true match costs, and less than a false one.
constexpr int unseenCost = 29;

}  // namespace

CostRows::CostRows(const Pair& pair, DisparityRange range, Team& team)
    : range_(range),
      vectors_(divideUp(range.count(), 16)),
      reversed_(pair.left.width() + 16 * vectors_, featureCount, blankShade) {
  team.forEach(2, [&](int i, int) {
    Features& features = i == 0 ? left_ : right_;
    features = featuresOf(i == 0 ? pair.left : pair.right);
    addShade(features);
  });
  plainness_ = plainnessOf(left_);
  for (CostRow& row : raw_) row.resize(static_cast<size_t>(pair.left.width()) * vectors_);
  compareRow(0, raw_[0]);
}

void CostRows::reverseRightRow(int y) {
  const int width = right_[0].width;
  const int lastColumn = width - 1 - range_.min;
  const int first = std::max(0, lastColumn - (reversed_.width - 1));
  const int last = std::min(width - 1, lastColumn);
  for (int feature = 0; feature < featureCount && first <= last; ++feature) {
    const uint8_t* const row = right_[feature].row(y);
    std::reverse_copy(row + first, row + last + 1, reversed_.row(feature) + (lastColumn - last));
  }
}

void CostRows::compareRow(int y, CostRow& costs) {
  reverseRightRow(y);
  const int width = left_[0].width;
  const int vectors = vectors_;
  const int stride = reversed_.width;
  const uint8_t* const reversed = reversed_.row(0);
  std::array<const uint8_t*, featureCount> leftRow{};
  for (int feature = 0; feature < featureCount; ++feature) leftRow[feature] = left_[feature].row(y);
  const SupportLanes support{splatByte(255), splatByte(255), splatByte(255)};
  U8x16* out = costs.data();
  for (int x = 0; x < width; ++x) {
    FeatureLanes left;
    for (int feature = 0; feature < featureCount; ++feature) left[feature] = splatByte(leftRow[feature][x]);
    const U8x16 plainness = splatByte(plainness_(x, y));
    const uint8_t* candidates = reversed + (width - 1 - x);
    for (int k = 0; k < vectors; ++k, candidates += 16) {
      FeatureLanes right;
      for (int feature = 0; feature < featureCount; ++feature) {
        right[feature] = load<U8x16>(candidates + feature * stride);
      }
      const CostParts parts = compare(left, support, plainness, right, limits);
      const U8x16 cost = parts.census + parts.census + parts.gradient + parts.colour;
      *out++ = (cost & ~parts.isBlank) | (splatByte(unseenCost) & parts.isBlank);
    }
  }
}

void CostRows::next(CostRow& costs) {
  const int width = left_[0].width;
  const int vectors = vectors_;
  const int lastRow = left_[0].height - 1;
  if (y_ < lastRow) compareRow(y_ + 1, raw_[(y_ + 1) % 3]);
  const U8x16* const above = raw_[std::max(y_ - 1, 0) % 3].data();
  const U8x16* const middle = raw_[y_ % 3].data();
  const U8x16* const below = raw_[std::min(y_ + 1, lastRow) % 3].data();
  ++y_;

  costs.resize(raw_[0].size());
  U8x16* const out = costs.data();
  const auto column = [&](int i) { return average(average(above[i], below[i]), middle[i]); };
  for (int k = 0; k < vectors; ++k) {
    U8x16 pastTheEnd{};
    for (int lane = 0; lane < 16; ++lane) pastTheEnd[lane] = 16 * k + lane < range_.count() ? 0 : 255;
    U8x16 before = column(k);
    U8x16 here = before;
    for (int x = 0; x < width; ++x) {
      const U8x16 after = column(std::min(x + 1, width - 1) * vectors + k);
      out[x * vectors + k] = average(average(before, after), here) | pastTheEnd;
      before = here;
      here = after;
    }
  }
}

}  // namespace histocut::detail::matching
