#include "histocut/stereo/plane_smoothness.hpp"

#include <algorithm>
#include <cmath>

#include "histocut/core/math.hpp"
#include "histocut/core/simd_lanes.hpp"

namespace histocut::detail::matching {
namespace {

/// A gap's weight falls exponentially with the contrast, from the first of these to the second.
constexpr double flatWeight = 810;
constexpr double edgeWeight = 11;
constexpr double contrastScale = 11;

/// In pixels of disparity: where the cost stops growing, and what any change of plane counts as.
constexpr float greatestGap = 1.25F;
constexpr float creaseGap = 0.17F;

inline Cost costOfGap(float weight, float first, float second, bool differ) {
  return static_cast<Cost>(weight * std::min(std::abs(first - second) + creaseGap, greatestGap)) &
         -static_cast<Cost>(differ);
}

}  // namespace

PlaneSmoothness::PlaneSmoothness(const View& view, const std::vector<DisparityPlane>& planes, double weight)
    : planes_(planes),
      width_(view.width()),
      siteCount_(view.width() * view.height()),
      a_(siteCount_),
      b_(siteCount_),
      c_(siteCount_) {
  std::array<float, 256> table{};
  for (int contrast = 0; contrast < 256; ++contrast) {
    table[contrast] = static_cast<float>(
        weight * (edgeWeight + (flatWeight - edgeWeight) * portableExp(-contrast / contrastScale)));
  }
  weights_.reserve(size_t{2} * siteCount_);
  for (int direction = 0; direction < 2; ++direction) {
    const Bytes contrasts = contrastOf(view, gridSteps[direction].dx, gridSteps[direction].dy);
    for (const uint8_t contrast : contrasts.data) weights_.push_back(table[contrast]);
  }
}

void PlaneSmoothness::setLabel(Site site, Label label) {
  a_[site] = planes_[label].a;
  b_[site] = planes_[label].b;
  c_[site] = planes_[label].c;
}

Rect PlaneSmoothness::markUnlike(const DisparityPlane& plane, const Rect& area, float tolerance,
                                 uint8_t* isOpen) const {
  using namespace simd;
  const DisparityPlane offer = plane;
  const int count = area.width();
  if (count < 4) {
    std::fill_n(isOpen, area.area(), 1);
    return area;
  }
  Rect hull;
  for (int y = area.top; y < area.bottom; ++y, isOpen += count) {
    const Site start = y * width_ + area.left;
    int first = count;
    int last = 0;
    for (int next = 0; next < count; next += 4) {
      // The last four overlap the others, since the pixels beyond may be another thread's.
      const int i = std::min(next, count - 4);
      const auto less = [&](const std::vector<float>& own, float offered) {
        return load<F32x4>(&own[start + i]) - offered;
      };
      const F32x4 gap = less(a_, offer.a) * (F32x4{0, 1, 2, 3} + static_cast<float>(area.left + i)) +
                        (less(b_, offer.b) * static_cast<float>(y) + less(c_, offer.c));
      const auto isUnlike = U8x16(max(gap, -gap) >= tolerance);
      const auto marks = std::bit_cast<uint32_t>(__builtin_shufflevector(isUnlike, isUnlike, 0, 4, 8, 12));
      store(isOpen + i, marks);
      if (marks == 0) continue;
      first = std::min(first, i + std::countr_zero(marks) / 8);
      last = i + 4 - std::countl_zero(marks) / 8;
    }
    hull = hull.hull({area.left + first, y, area.left + last, y + 1});
  }
  return hull;
}

Cost PlaneSmoothness::riseAround(const Plane<Label>& labels, int x, int y,
                                 const DisparityPlane& plane) const {
  Cost rise = 0;
  const Label own = labels(x, y);
  const auto visit = [&](int u, int v) {
    if (!labels.bounds().contains(u, v) || labels(u, v) == own) return;
    const float weight = weights_[(v != y ? siteCount_ : 0) + std::min(v, y) * width_ + std::min(u, x)];
    const auto at = [&](const DisparityPlane& any) {
      return any.at(static_cast<float>(x + u) / 2, static_cast<float>(y + v) / 2);
    };
    const float other = at(planes_[labels(u, v)]);
    rise += costOfGap(weight, at(plane), other, true) - costOfGap(weight, at(planes_[own]), other, true);
  };
  visit(x - 1, y);
  visit(x + 1, y);
  visit(x, y - 1);
  visit(x, y + 1);
  return rise;
}

std::array<float, 2> PlaneSmoothness::midpointOf(const Edge& edge) const {
  const auto [dx, dy] = gridSteps[edge.index / siteCount_];
  const int row = edge.first / width_;
  return {static_cast<float>(2 * (edge.first - row * width_) + dx) / 2, static_cast<float>(2 * row + dy) / 2};
}

Cost PlaneSmoothness::cost(const Edge& edge, Label first, Label second) const {
  if (first == second) return 0;
  const auto [x, y] = midpointOf(edge);
  return costOfGap(weights_[edge.index], planes_[first].at(x, y), planes_[second].at(x, y), true);
}

void PlaneSmoothness::expansionCosts(Edge start, int count, const Label* labels, Label alpha,
                                     Cost* __restrict now, Cost* __restrict firstMoved,
                                     Cost* __restrict secondMoved) const {
  const auto [left, y] = midpointOf(start);
  const DisparityPlane offer = planes_[alpha];
  const float* const weights = &weights_[start.index];
  const float* const a = a_.data();
  const float* const b = b_.data();
  const float* const c = c_.data();
  for (int i = 0; i < count; ++i) {
    const Site p = start.first + i;
    const Site q = start.second + i;
    const float x = left + static_cast<float>(i);
    const float first = DisparityPlane{a[p], b[p], c[p]}.at(x, y);
    const float second = DisparityPlane{a[q], b[q], c[q]}.at(x, y);
    const float offered = offer.at(x, y);
    now[i] = costOfGap(weights[i], first, second, labels[p] != labels[q]);
    firstMoved[i] = costOfGap(weights[i], offered, second, alpha != labels[q]);
    secondMoved[i] = costOfGap(weights[i], first, offered, labels[p] != alpha);
  }
}

}  // namespace histocut::detail::matching
