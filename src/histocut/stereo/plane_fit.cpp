#include "histocut/stereo/plane_fit.hpp"

#include <limits>

#include "histocut/core/simd_lanes.hpp"

namespace histocut::matching {
namespace {

using simd::F32x4;

/// In square pixels, added to the variance of the places. It levels a plane whose points lie on a line.
constexpr double ridge = 0.02;
constexpr int draws = 24;

}  // namespace

void Moments::add(const Moments& other, double weight) {
  for (double Moments::* sum : {&Moments::count, &Moments::x, &Moments::y, &Moments::xx, &Moments::xy,
                                &Moments::yy, &Moments::d, &Moments::xd, &Moments::yd}) {
    this->*sum += weight * other.*sum;
  }
}

Moments Moments::on(const DisparityPlane& plane) const {
  Moments moved = *this;
  moved.d = plane.a * x + plane.b * y + plane.c * count;
  moved.xd = plane.a * xx + plane.b * xy + plane.c * x;
  moved.yd = plane.a * xy + plane.b * yy + plane.c * y;
  return moved;
}

double Moments::squaredGap(const DisparityPlane& first, const DisparityPlane& second) const {
  const DisparityPlane gap{first.a - second.a, first.b - second.b, first.c - second.c};
  const Moments gaps = on(gap);
  return gap.a * gaps.xd + gap.b * gaps.yd + gap.c * gaps.d;
}

DisparityPlane Moments::fit(bool frontoParallel) const {
  const double meanX = x / count;
  const double meanY = y / count;
  const double meanD = d / count;
  if (frontoParallel) return {0, 0, static_cast<float>(meanD)};
  const double varianceX = xx / count - meanX * meanX + ridge;
  const double varianceY = yy / count - meanY * meanY + ridge;
  const double covariance = xy / count - meanX * meanY;
  const double alongX = xd / count - meanX * meanD;
  const double alongY = yd / count - meanY * meanD;
  const double determinant = varianceX * varianceY - covariance * covariance;
  const auto a = static_cast<float>((alongX * varianceY - alongY * covariance) / determinant);
  const auto b = static_cast<float>((alongY * varianceX - alongX * covariance) / determinant);
  return {a, b, static_cast<float>(meanD - a * meanX - b * meanY)};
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

Moments Samples::inliers(const DisparityPlane& plane, float tolerance) const {
  Moments moments;
  for (const Block& block : blocks_) {
    const F32x4 squares = block.squaredResiduals(plane);
    for (int lane = 0; lane < 4; ++lane) {
      if (squares[lane] < tolerance * tolerance) moments.add(block.x[lane], block.y[lane], block.d[lane]);
    }
  }
  return moments;
}

DisparityPlane Samples::refit(const DisparityPlane& plane, float tolerance, bool frontoParallel) const {
  const Moments moments = inliers(plane, tolerance);
  return moments.count > 0 ? moments.fit(frontoParallel) : plane;
}

DisparityPlane Samples::fitRobustly(float tolerance, bool frontoParallel, Random& random) const {
  DisparityPlane best;
  float least = std::numeric_limits<float>::infinity();
  for (int draw = 0; draw < draws; ++draw) {
    Moments drawn;
    // A level plane needs one good sample and not three, so it survives more outliers.
    const bool isLevel = frontoParallel || draw % 4 == 0;
    for (int i = 0; i < (isLevel ? 1 : 3); ++i) {
      const uint32_t sample = random.below(size_);
      const Block& block = blocks_[sample / 4];
      drawn.add(block.x[sample % 4], block.y[sample % 4], block.d[sample % 4]);
    }
    const DisparityPlane plane = drawn.fit(isLevel);
    if (const float cost = misfit(plane, tolerance); cost < least) {
      least = cost;
      best = plane;
    }
  }
  return refit(best, tolerance, frontoParallel);
}

}  // namespace histocut::matching
