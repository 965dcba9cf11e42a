#include "histocut/stereo/plane_smoothness.hpp"

#include <algorithm>
#include <cmath>

#include "histocut/core/math.hpp"

namespace histocut::matching {
namespace {

/// A gap's weight falls exponentially with the contrast, from the first of these to the second.
constexpr double flatWeight = 900;
constexpr double edgeWeight = 20;
constexpr double contrastScale = 13;

/// In pixels of disparity: where the cost stops growing, and what any change of plane counts as.
constexpr float greatestGap = 1.2F;
constexpr float creaseGap = 0.2F;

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

bool PlaneSmoothness::forbidAlike(const DisparityPlane& plane, const Rect& area, float tolerance,
                                  std::span<Cost> costs) const {
  const DisparityPlane offer = plane;
  const int count = area.width();
  const int left = area.left;
  int alike = 0;
  for (int y = area.top; y < area.bottom; ++y) {
    const float* const a = &a_[y * width_ + left];
    const float* const b = &b_[y * width_ + left];
    const float* const c = &c_[y * width_ + left];
    Cost* const __restrict row = &costs[(y - area.top) * count];
    for (int i = 0; i < count; ++i) {
      const DisparityPlane gap{a[i] - offer.a, b[i] - offer.b, c[i] - offer.c};
      const bool isAlike = std::abs(gap.at(static_cast<float>(left + i), static_cast<float>(y))) < tolerance;
      row[i] = std::max(row[i], forbidden & -static_cast<Cost>(isAlike));
      alike += isAlike;
    }
  }
  return alike < area.area();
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

}  // namespace histocut::matching
