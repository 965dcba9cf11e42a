#include "histocut/views/patch_alignment.hpp"

#include <algorithm>
#include <cmath>

#include "histocut/geometry/least_squares.hpp"

namespace histocut::detail::features {
namespace {

using namespace simd;

constexpr int side = 12;
constexpr int mostSteps = 6;
constexpr float leastCorrelation = 0.8F;

/// Patches are aligned on up to this many levels finer than their keypoints'.
constexpr int finerBy = 2;

/// In pixels of that level: a step that ends the search, and how far a keypoint may move.
constexpr float settledStep = 0.03F;
constexpr float farthestMove = 3;

float dot(const Patch<side>& first, const Patch<side>& second) {
  F32x4 sum{};
  for (size_t i = 0; i < first.size(); ++i) sum += first[i] * second[i];
  return laneSum(sum);
}

void centre(Patch<side>& patch) {
  F32x4 sum{};
  for (const F32x4 values : patch) sum += values;
  const float mean = laneSum(sum) / (side * side);
  for (F32x4& values : patch) values -= mean;
}

Frame onLevel(const ScaleSpace& levels, const Keypoint& keypoint, const Level& level) {
  Frame frame = keypoint.frame;
  frame.x = level.fromImage(levels[keypoint.level].toImage(frame.x));
  frame.y = level.fromImage(levels[keypoint.level].toImage(frame.y));
  return frame;
}

}  // namespace

std::optional<AffineMatch> alignPatches(const ScaleSpace& leftLevels, const Keypoint& left,
                                        const ScaleSpace& rightLevels, const Keypoint& right) {
  const int finer = std::min({left.level, right.level, finerBy});
  const Level& from = leftLevels[left.level - finer];
  const Level& to = rightLevels[right.level - finer];
  const Frame fixed = onLevel(leftLevels, left, from);
  const Frame start = onLevel(rightLevels, right, to);

  // How the left patch changes with a shift along u and v, and with each entry of a linear map.
  PatchGradients patch(from.grey, fixed);
  std::array<Patch<side>, 6> changes{patch.byU, patch.byV};
  for (int i = 0; i < std::ssize(patch.value); ++i) {
    const F32x4 u = patchColumns(side, 4 * (i % 3));
    const float v = patchColumns(side, i / 3)[0];
    changes[2][i] = u * patch.byU[i];
    changes[3][i] = v * patch.byU[i];
    changes[4][i] = u * patch.byV[i];
    changes[5][i] = v * patch.byV[i];
  }
  centre(patch.value);
  const float energy = dot(patch.value, patch.value);
  std::array<LeastSquares<6>::Vector, 6> normal{};
  std::array<float, 6> alongPatch{};
  for (int i = 0; i < 6; ++i) {
    centre(changes[i]);
    alongPatch[i] = dot(changes[i], patch.value);
    // What a change shares with the patch itself is taken up by the gain.
    for (int j = 0; j <= i; ++j)
      normal[i][j] = dot(changes[i], changes[j]) - alongPatch[i] * alongPatch[j] / energy;
    // A round blob says nothing about its rotation, so the linear map is damped.
    normal[i][i] += (i < 2 ? 0.001 : 0.1) * energy;
  }

  Frame moving = start;
  float correlation = 0;
  for (int step = 0; step < mostSteps; ++step) {
    Patch<side> seen;
    samplePatch(to.grey, moving, side, seen.data());
    centre(seen);
    const float shared = dot(seen, patch.value);
    correlation = shared / std::sqrt(energy * dot(seen, seen));
    if (!(correlation > 0.4F)) return std::nullopt;
    LeastSquares<6>::Vector residuals{};
    for (int i = 0; i < 6; ++i) residuals[i] = dot(changes[i], seen) * energy / shared - alongPatch[i];
    const auto solution = LeastSquares<6>(normal, residuals).solve();
    if (!solution) return std::nullopt;
    std::array<float, 6> p{};
    std::ranges::copy(*solution, p.begin());
    // The frame takes on the inverse of the step, to first order.
    const auto [x, y, a, b, c, d] = moving;
    moving = {x - a * p[0] - b * p[1], y - c * p[0] - d * p[1], a - a * p[2] - b * p[4],
              b - a * p[3] - b * p[5], c - c * p[2] - d * p[4], d - c * p[3] - d * p[5]};
    if (!(std::abs(moving.x - start.x) < farthestMove && std::abs(moving.y - start.y) < farthestMove))
      return std::nullopt;
    if (p[0] * p[0] + p[1] * p[1] < settledStep * settledStep && step > 0) break;
  }
  if (correlation < leastCorrelation) return std::nullopt;

  // The fixed frame is a rotation, so its inverse is its transpose.
  const float zoom = to.scale / from.scale;
  return AffineMatch{
      {from.toImage(fixed.x), from.toImage(fixed.y), to.toImage(moving.x), to.toImage(moving.y)},
      {zoom * (moving.xByU * fixed.xByU + moving.xByV * fixed.xByV),
       zoom * (moving.xByU * fixed.yByU + moving.xByV * fixed.yByV),
       zoom * (moving.yByU * fixed.xByU + moving.yByV * fixed.xByV),
       zoom * (moving.yByU * fixed.yByU + moving.yByV * fixed.yByV)},
      from.scale};
}

}  // namespace histocut::detail::features
