#include "histocut/stereo/registration.hpp"

#include <algorithm>
#include <cmath>

#include "histocut/core/math.hpp"
#include "histocut/core/simd.hpp"
#include "histocut/stereo/semi_global.hpp"

namespace histocut::detail::matching {
namespace {

using simd::F32x4;

constexpr int cellsAlong = 12;
constexpr double smallPixels = 150000;

/// A match that differs by more than this many levels is taken to be false.
constexpr float greatestResidual = 40;

/// Smaller corrections are dropped, so that a well-registered pair is not resampled; those twice as large are
/// made in full. In rows of the small copy, and in levels.
constexpr float negligibleShift = 0.05F;
constexpr float negligibleOffset = 0.9F;

/// Central differences understate sharp edges, which overstates the shift.
constexpr float shiftGain = 0.9F;

/// The offsets of the three channels, then the shift in rows.
using Correction = F32x4;

/// Sums for the regression of the residual between the views on the vertical gradient.
struct Regression {
  F32x4 residuals{};  ///< The three channels, then the count.
  F32x4 slopes{};     ///< On level edges: the gradient, its square, and gradient × residual.

  Correction solve() const {
    // A few imaginary pixels vote for no correction.
    Correction correction = residuals / (residuals[3] + 20);
    correction[3] = shiftGain * (slopes[2] - correction[1] * slopes[0]) / (slopes[1] + 2000);
    const F32x4 negligible{negligibleOffset, negligibleOffset, negligibleOffset, negligibleShift};
    const auto within = [](F32x4 value, F32x4 limit) { return simd::min(simd::max(value, -limit), limit); };
    return within(2 * (correction - within(correction, negligible)), simd::max(correction, -correction));
  }
};

Plane<Regression> regress(const Pair& pair, const DisparityMap& disparity, int cellSide) {
  Plane<Regression> cells(divideUp(disparity.width, cellSide), divideUp(disparity.height, cellSide));
  const Bytes& green = pair.left.colour[1];
  for (int y = 1; y + 1 < disparity.height; ++y) {
    for (int x = 1 + y % 2; x + 1 < disparity.width; x += 2) {
      const float match = static_cast<float>(x) - disparity(x, y);
      if (!(match >= 0 && match < static_cast<float>(disparity.width - 1))) continue;
      const auto column = static_cast<int>(match);
      const auto right = [&](int channel, int row) {
        const uint8_t* const at = &pair.right.colour[channel](column, row);
        return static_cast<float>(at[0]) +
               (match - static_cast<float>(column)) * static_cast<float>(at[1] - at[0]);
      };
      F32x4 residual{0, 0, 0, 1};
      for (int channel = 0; channel < 3; ++channel)
        residual[channel] = static_cast<float>(pair.left.colour[channel](x, y)) - right(channel, y);
      if (std::abs(residual[1]) > greatestResidual) continue;
      Regression& cell = cells(column / cellSide, y / cellSide);
      cell.residuals += residual;
      // On a steep edge, the disparity has already absorbed the shift.
      const float down =
          (static_cast<float>(green(x, y + 1) - green(x, y - 1)) + right(1, y + 1) - right(1, y - 1)) / 4;
      if (2 * std::abs(down) > static_cast<float>(std::abs(green(x + 1, y) - green(x - 1, y)))) {
        cell.slopes += F32x4{down, down * down, down * residual[1], 0};
      }
    }
  }
  return cells;
}

Plane<Correction> solveSmoothly(const Plane<Regression>& cells) {
  Plane<Correction> field(cells.width, cells.height);
  for (int y = 0; y < cells.height; ++y) {
    for (int x = 0; x < cells.width; ++x) {
      Regression sum;
      const Rect around = Rect{x, y, x + 1, y + 1}.grown(1).intersection(cells.bounds());
      for (int v = around.top; v < around.bottom; ++v) {
        for (int u = around.left; u < around.right; ++u) {
          const float weight = (u == x ? 1.0F : 0.5F) * (v == y ? 1.0F : 0.5F);
          sum.residuals += weight * cells(u, v).residuals;
          sum.slopes += weight * cells(u, v).slopes;
        }
      }
      field(x, y) = sum.solve();
    }
  }
  return field;
}

/// Between the centres of cells, bilinearly.
Correction correctionAt(const Plane<Correction>& field, float x, float y) {
  x = std::clamp(x - 0.5F, 0.0F, static_cast<float>(field.width - 1));
  y = std::clamp(y - 0.5F, 0.0F, static_cast<float>(field.height - 1));
  const auto left = static_cast<int>(x);
  const auto top = static_cast<int>(y);
  const auto inRow = [&](int row) {
    return field(left, row) + (x - static_cast<float>(left)) *
                                  (field(std::min(left + 1, field.width - 1), row) - field(left, row));
  };
  return inRow(top) +
         (y - static_cast<float>(top)) * (inRow(std::min(top + 1, field.height - 1)) - inRow(top));
}

/// The correction is held constant over short runs, so that they vectorise.
View corrected(const View& view, const Plane<Correction>& field, int cellSide, int factor, Team& team) {
  constexpr int run = 16;
  const auto cellsPerPixel = 1 / static_cast<float>(cellSide * factor);
  View result = view;
  team.forEachRow(view.width(), view.height(), [&](int y) {
    for (int x = 0; x < view.width(); x += run) {
      const Correction correction = correctionAt(field, (static_cast<float>(x) + run / 2.0F) * cellsPerPixel,
                                                 static_cast<float>(y) * cellsPerPixel);
      const float row =
          static_cast<float>(y) + std::clamp(correction[3], -1.0F, 1.0F) * static_cast<float>(factor);
      const float above = std::floor(row);
      for (int channel = 0; channel < 3; ++channel) {
        std::array<const uint8_t*, 4> taps{};
        for (int i = 0; i < 4; ++i)
          taps[i] =
              &view.colour[channel](x, std::clamp(static_cast<int>(above) + i - 1, 0, view.height() - 1));
        interpolate(taps, row - above, correction[channel], std::min(run, view.width() - x),
                    &result.colour[channel](x, y));
      }
    }
  });
  return result;
}

}  // namespace

void registerRightView(Pair& pair, DisparityRange range, Team& team, Progress progress) {
  const int factor = std::max(2, shrinkFactor(pair.left, smallPixels));
  const Pair small = shrunk(pair, factor);
  DisparityMap disparity =
      matchSemiGlobally(small, {range.min / factor - 1, range.max / factor + 1}, 1, team, progress);
  removeSpeckles(disparity, 50);
  const int cellSide = std::max(8, std::max(disparity.width, disparity.height) / cellsAlong);
  pair.right =
      corrected(pair.right, solveSmoothly(regress(small, disparity, cellSide)), cellSide, factor, team);
}

}  // namespace histocut::detail::matching
