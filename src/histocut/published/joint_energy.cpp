#include "histocut/published/joint_energy.hpp"

#include <algorithm>
#include <numbers>
#include <numeric>

#include "histocut/core/grid_steps.hpp"
#include "histocut/core/math.hpp"
#include "histocut/core/simd.hpp"
#include "histocut/image/contrast.hpp"
#include "histocut/image/runs.hpp"
#include "histocut/problem/prior.hpp"

namespace histocut::detail {
namespace {

double splitEntropy(double part, double whole) {
  return xLogX(part) + xLogX(whole - part);
}

}  // namespace

JointEnergy::JointEnergy(Pixels pixels, CutoutMethod method, const CutoutOptions& options,
                         const std::optional<Rect>& box, const std::optional<Prior>& prior)
    : method_(method),
      pixels_(std::move(pixels)),
      bins_(pixels_, options.bins.value_or(method == CutoutMethod::GrabCut ? 16 : 32)),
      connectivity_(options.connectivity),
      dataWeight_(options.dataWeight) {
  const double variance = options.contrast ? meanSquaredDifference(pixels_, connectivity_) : 0;
  if (variance > 0) falloff_ = 1 / (2 * variance);

  constexpr double meanSlope = 2 * std::numbers::ln2;  // Of h, from an empty object to half the image.
  if (method == CutoutMethod::GrabCut) {
    smoothness_ = box ? 20 : 50;
    histogramWeight_ = 1;
  } else if (method == CutoutMethod::OneCut) {
    smoothness_ = 9;
    histogramWeight_ = box ? overlapWeight(*box) : meanSlope;
    balloon_ = box.value_or(Rect{});
  } else {
    smoothness_ = box ? 9 : 25;
    histogramWeight_ = std::max(box ? overlapWeight(*box) : 0, 2 * meanSlope);
  }
  smoothness_ = options.smoothness.value_or(smoothness_);
  histogramWeight_ = options.histogramWeight.value_or(histogramWeight_);

  emptyDataCost_ = static_cast<double>(balloon_.area());
  if (!prior) return;
  priorLogOdds_ = samplePrior(*prior, pixels_.bounds(), {0, pixels_.bounds()});
  for (float& value : priorLogOdds_.data) {
    const float probability = std::clamp(value, priorFloor, 1 - priorFloor);
    const float backgroundCost = -quickLog(1 - probability);
    emptyDataCost_ += backgroundCost;
    value = quickLog(probability) + backgroundCost;
  }
}

/// Tang et al. 2013: the less the colours inside and outside the box overlap, the more they are trusted.
double JointEnergy::overlapWeight(const Rect& box) const {
  Mask inside(pixels_.width, pixels_.height);
  inside.fill(box, 255);
  const std::vector<int32_t> counts = bins_.countWithin(inside);
  int64_t overlap = 0;
  for (int bin = 0; bin < bins_.count(); ++bin)
    overlap += std::min(counts[bin], bins_.sizes[bin] - counts[bin]);
  return 0.9 * static_cast<double>(box.area()) / static_cast<double>(std::max<int64_t>(overlap, 1));
}

Energy JointEnergy::evaluate(const MaskView& mask) const {
  const std::vector<int32_t> counts = bins_.countWithin(mask);
  const bool entropy = method_ == CutoutMethod::GrabCut;
  double histogram = 0;
  for (int bin = 0; bin < bins_.count(); ++bin) {
    const int32_t size = bins_.sizes[bin];
    histogram += entropy ? -splitEntropy(counts[bin], size) : std::min(counts[bin], size - counts[bin]);
  }
  Energy energy{.smoothness = smoothness_ * boundaryCost(mask), .histogram = histogramWeight_ * histogram};
  if (method_ != CutoutMethod::OneCut) {
    energy.volume =
        (entropy ? histogramWeight_ : 1) * volume(std::accumulate(counts.begin(), counts.end(), 0.0));
  }
  if (!balloon_.empty() || !priorLogOdds_.data.empty()) energy.data = dataWeight_ * dataCost(mask);
  return energy;
}

double JointEnergy::volume(double objectPixels) const {
  return splitEntropy(objectPixels, static_cast<double>(pixels_.data.size()));
}

double JointEnergy::boundaryCost(const MaskView& mask) const {
  double cost = 0;
  for (int direction = 0; direction < connectivity_ / 2; ++direction) {
    const auto [dx, dy] = gridSteps[direction];
    const int end = mask.width - std::max(0, dx);
    double sum = 0;
    for (int y = 0; y + dy < mask.height; ++y) {
      const uint8_t* own = mask.row(y);
      const uint8_t* other = mask.row(y + dy);
      for (int x = std::max(0, -dx); x < end; ++x) {
        while (x + 8 < end && simd::load<uint64_t>(own + x) == simd::load<uint64_t>(other + x + dx)) x += 8;
        if ((own[x] == 0) == (other[x + dx] == 0)) continue;
        const uint32_t a = pixels_(x, y);
        const uint32_t b = pixels_(x + dx, y + dy);
        if (a != transparent && b != transparent) sum += portableExp(-falloff_ * squaredDistance(a, b));
      }
    }
    cost += sum / stepLength(direction);
  }
  return cost;
}

double JointEnergy::dataCost(const MaskView& mask) const {
  double cost = emptyDataCost_;
  for (const Run& run : findRuns(mask)) {
    cost -= static_cast<double>(run.bounds().intersection(balloon_).area());
    if (priorLogOdds_.data.empty()) continue;
    for (int x = run.left; x < run.right; ++x) cost -= priorLogOdds_(x, run.y);
  }
  return cost;
}

Plane<float> JointEnergy::dataGains(const Rect& area) const {
  Plane<float> gains =
      priorLogOdds_.data.empty() ? Plane<float>(area.width(), area.height()) : priorLogOdds_.crop(area);
  const Rect paid = balloon_.shifted(-area.left, -area.top).intersection(gains.bounds());
  for (int y = paid.top; y < paid.bottom; ++y) {
    for (int x = paid.left; x < paid.right; ++x) gains(x, y) += 1;
  }
  const auto weight = static_cast<float>(dataWeight_);
  for (float& gain : gains.data) gain *= weight;
  return gains;
}

void JointEnergy::toAffinities(float* squares, int count) const {
  const auto falloff = static_cast<float>(falloff_);
  for (int i = 0; i < count; ++i) {
    const float affinity = quickExp(-falloff * std::max(squares[i], 0.0F));
    squares[i] = squares[i] == noNeighbour ? 0 : affinity;
  }
}

}  // namespace histocut::detail
