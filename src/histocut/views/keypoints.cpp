#include "histocut/views/keypoints.hpp"

#include <algorithm>
#include <cmath>

#include "histocut/core/math.hpp"
#include "histocut/core/order.hpp"

namespace histocut::detail::features {
namespace {

using namespace simd;

constexpr int border = 5;

/// The least determinant, in squared levels of brightness. Rounding to bytes stays below it.
constexpr float leastResponse = 0.04F;

/// The limit on trace² / determinant. A point along an edge has more, and cannot be placed.
constexpr float mostElongation = 12;

/// A keypoint's strength is weighed against the strongest in its cell, of this many pixels a side.
constexpr int cellSide = 48;

struct Hessian {
  float xx;
  float xy;
  float yy;

  Hessian(const float* at, int width)
      : xx(at[-1] + at[1] - 2 * at[0]),
        xy(0.25F * ((at[width + 1] - at[width - 1]) - (at[1 - width] - at[-1 - width]))),
        yy(at[-width] + at[width] - 2 * at[0]) {}

  float determinant() const { return xx * yy - xy * xy; }
};

void respond(int width, const float* row, float* __restrict responses) {
  for (int x = 1; x < width - 1; ++x) responses[x] = std::abs(Hessian(row + x, width).determinant());
}

/// The top of the parabola through three values, of which the middle one is the greatest.
float peakOffset(float before, float here, float after) {
  return (after - before) / (4 * here - 2 * (before + after));
}

struct Candidate {
  float x;
  float y;
  float strength;
  uint8_t level;
  uint8_t shape;
};

void findPeaks(const Plane<float>& grey, int level, std::vector<Candidate>& candidates) {
  const int width = grey.width;
  const size_t first = candidates.size();
  Plane<float> rows(width, 3);
  Plane<float> strongest(divideUp(width, cellSide), divideUp(grey.height, cellSide));
  const auto strongestAround = [&](const Candidate& peak) -> float& {
    return strongest(static_cast<int>(peak.x) / cellSide, static_cast<int>(peak.y) / cellSide);
  };
  for (int y = border - 2; y < grey.height - border; ++y) {
    respond(width, grey.row(y + 1), rows.row((y + 1) % 3));
    if (y < border) continue;
    const float* const above = rows.row((y - 1) % 3);
    const float* const row = rows.row(y % 3);
    const float* const below = rows.row((y + 1) % 3);
    for (int start = border; start + 4 <= width - border; start += 4) {
      const auto beside = [start](const float* line) {
        return max(load<F32x4>(line + start - 1), load<F32x4>(line + start + 1));
      };
      const auto along = [&](const float* line) { return max(beside(line), load<F32x4>(line + start)); };
      const I32x4 isPeak = load<F32x4>(row + start) >
                           max(max(along(above), along(below)), max(beside(row), F32x4{} + leastResponse));
      if (!anyLane(isPeak)) continue;
      for (unsigned lanes = laneBits(isPeak); lanes != 0; lanes &= lanes - 1) {
        const int x = start + std::countr_zero(lanes);
        const Hessian hessian(&grey(x, y), width);
        const float trace = hessian.xx + hessian.yy;
        if (trace * trace > mostElongation * row[x]) continue;
        const Shape shape = hessian.determinant() < 0 ? Saddle : (trace > 0 ? DarkBlob : BrightBlob);
        candidates.push_back({static_cast<float>(x) + peakOffset(row[x - 1], row[x], row[x + 1]),
                              static_cast<float>(y) + peakOffset(above[x], row[x], below[x]), row[x],
                              static_cast<uint8_t>(level), static_cast<uint8_t>(shape)});
        strongestAround(candidates.back()) = std::max(strongestAround(candidates.back()), row[x]);
      }
    }
  }
  for (Candidate& peak : std::span(candidates).subspan(first))
    peak.strength /= std::sqrt(strongestAround(peak));
}

}  // namespace

std::vector<Keypoint> findKeypoints(const ScaleSpace& levels, int count) {
  std::vector<Candidate> candidates;
  for (int level = 0; level < std::ssize(levels); ++level) findPeaks(levels[level].grey, level, candidates);
  double least = 0;
  if (std::ssize(candidates) > count) {
    std::vector<double> strengths(candidates.size());
    std::ranges::transform(candidates, strengths.begin(), &Candidate::strength);
    least = valueOfRank(strengths, strengths.size() - count);
  }
  std::vector<Keypoint> keypoints;
  for (const auto& [x, y, strength, level, shape] : candidates) {
    if (strength >= least && std::ssize(keypoints) < count)
      keypoints.push_back({level, static_cast<Shape>(shape), {x, y}});
  }
  return keypoints;
}

void orient(const ScaleSpace& levels, Keypoint& keypoint) {
  PatchGradients patch(levels[keypoint.level].grey, keypoint.frame);
  // The gradients' sums in the eight directions of the compass: the axes, and then the diagonals.
  std::array<F32x4, 8> compass{};
  Patch<12> squares;
  const F32x4 zero{};
  for (int i = 0; i < 36; ++i) {
    const F32x4 u = patchColumns(12, 4 * (i % 3));
    const float v = patchColumns(12, i / 3)[0];
    const F32x4 weight = max(44 - u * u - v * v, zero);
    const F32x4 x = patch.byU[i] *= weight;
    const F32x4 y = patch.byV[i] *= weight;
    squares[i] = x * x + y * y;
    const std::array parts{x - max(y, -y), -x - max(y, -y), y - max(x, -x), -y - max(x, -x),
                           min(x, y),      min(-x, -y),     min(x, -y),     min(-x, y)};
    for (int k = 0; k < 8; ++k) compass[k] += max(parts[k], zero);
  }
  static constexpr float half = 0.7071F;
  static constexpr std::array<std::array<float, 2>, 8> directions{
      {{1, 0}, {-1, 0}, {0, 1}, {0, -1}, {half, half}, {-half, -half}, {half, -half}, {-half, half}}};
  std::array<float, 8> sums{};
  for (int k = 0; k < 8; ++k) sums[k] = laneSum(compass[k]) / (k < 4 ? 1 : half);
  auto [cosine, sine] = directions[std::ranges::max_element(sums) - sums.begin()];

  // Mean shift: the sum of the gradients within 35° of the direction so far.
  for (int step = 0; step < 2; ++step) {
    F32x4 x{};
    F32x4 y{};
    for (int i = 0; i < 36; ++i) {
      const F32x4 along = max(cosine * patch.byU[i] + sine * patch.byV[i], zero);
      const I32x4 isNear = along * along > 0.67F * squares[i];
      x += isNear ? patch.byU[i] : zero;
      y += isNear ? patch.byV[i] : zero;
    }
    const float length = std::sqrt(laneSum(x) * laneSum(x) + laneSum(y) * laneSum(y));
    if (!(length > 0)) break;
    cosine = laneSum(x) / length;
    sine = laneSum(y) / length;
  }
  keypoint.frame = {keypoint.frame.x, keypoint.frame.y, cosine, -sine, sine, cosine};
}

}  // namespace histocut::detail::features
