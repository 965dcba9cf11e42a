#include "histocut/stereo/plane_fit.hpp"

#include <limits>

#include "histocut/core/simd_lanes.hpp"

namespace histocut::detail::matching {
namespace {

using simd::F32x4;

constexpr int draws = 24;

}  // namespace

DisparityPlane closestPlane(const PlaneMoments& pixels, bool frontoParallel) {
  if (frontoParallel) return {0, 0, static_cast<float>(pixels.w / pixels.weight)};
  const auto [a, b, c] = pixels.fitWithRidge(0.02);
  return {static_cast<float>(a), static_cast<float>(b), static_cast<float>(c)};
}

F32x4 Samples::Block::squaredResiduals(const DisparityPlane& plane) const {
  const F32x4 residuals = d - (plane.a * x + (plane.b * y + plane.c));
  return residuals * residuals;
}

void Samples::add(int x, int y, float disparity) {
  const int lane = size_++ % 4;
  if (lane == 0) blocks_.push_back(Block{F32x4{}, F32x4{}, F32x4{} + std::numeric_limits<float>::infinity()});
  Block& block = blocks_.back();
  block.x[lane] = static_cast<float>(x);
  block.y[lane] = static_cast<float>(y);
  block.d[lane] = disparity;
}

float Samples::misfit(const DisparityPlane& plane, float tolerance) const {
  const float most = tolerance * tolerance;
  F32x4 sum{};
  for (const Block& block : blocks_) sum += simd::min(block.squaredResiduals(plane), F32x4{} + most);
  return simd::laneSum(sum) - most * static_cast<float>(-size_ & 3);
}

PlaneMoments Samples::inliers(const DisparityPlane& plane, float tolerance) const {
  PlaneMoments moments;
  for (const Block& block : blocks_) {
    const F32x4 squares = block.squaredResiduals(plane);
    for (int lane = 0; lane < 4; ++lane) {
      if (squares[lane] < tolerance * tolerance) moments.add(block.x[lane], block.y[lane], block.d[lane]);
    }
  }
  return moments;
}

DisparityPlane Samples::refit(const DisparityPlane& plane, float tolerance, bool frontoParallel) const {
  const PlaneMoments moments = inliers(plane, tolerance);
  return moments.count > 0 ? closestPlane(moments, frontoParallel) : plane;
}

DisparityPlane Samples::fitRobustly(float tolerance, bool frontoParallel, Random& random) const {
  DisparityPlane best;
  float least = std::numeric_limits<float>::infinity();
  for (int draw = 0; draw < draws; ++draw) {
    PlaneMoments drawn;
    // A level plane needs one good sample and not three, so it survives more outliers.
    const bool isLevel = frontoParallel || draw % 4 == 0;
    for (int i = 0; i < (isLevel ? 1 : 3); ++i) {
      const uint32_t sample = random.below(size_);
      const Block& block = blocks_[sample / 4];
      drawn.add(block.x[sample % 4], block.y[sample % 4], block.d[sample % 4]);
    }
    const DisparityPlane plane = closestPlane(drawn, isLevel);
    if (const float cost = misfit(plane, tolerance); cost < least) {
      least = cost;
      best = plane;
    }
  }
  return refit(best, tolerance, frontoParallel);
}

}  // namespace histocut::detail::matching
