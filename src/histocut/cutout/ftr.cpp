#include <algorithm>
#include <cmath>

#include "histocut/core/math.hpp"
#include "histocut/cutout/published.hpp"
#include "histocut/image/distance.hpp"

namespace histocut {
namespace {

/// The multiplier λ of equation 2.20: the larger it is, the smaller the trust region.
class TrustRegion {
 public:
  double multiplier() const { return multiplier_; }

  /// The step lowered the energy by `agreement` times what its approximation predicted.
  void accept(double agreement) {
    multiplier_ = agreement >= goodAgreement ? widened() : narrowed();
    tooWide_ = tooNarrow_ = untried;
  }

  /// The step changed nothing, or failed to lower the energy. Returns false once there is nothing left to
  /// try: even an unbounded step changes nothing, or the smallest one that changes anything has failed.
  bool reject(bool changedAnything) {
    (changedAnything ? tooWide_ : tooNarrow_) = multiplier_;
    if (tooNarrow_ == untried) {
      multiplier_ = narrowed();
      return multiplier_ <= largest;
    }
    if (tooWide_ == untried) {
      multiplier_ = 0;
      return tooNarrow_ > 0;
    }
    const double low = std::max(tooWide_, smallest);
    multiplier_ = std::sqrt(low * tooNarrow_);
    return tooNarrow_ > low * resolution;
  }

 private:
  static constexpr double factor = 10;           // α
  static constexpr double goodAgreement = 0.25;  // τ
  static constexpr double smallest = 1e-4;
  static constexpr double largest = 1e9;
  static constexpr double resolution = 1.1;
  static constexpr double untried = -1;

  double widened() const { return multiplier_ / factor >= smallest ? multiplier_ / factor : 0; }
  double narrowed() const { return std::max(multiplier_ * factor, smallest); }

  double multiplier_ = 0.1;
  double tooWide_ = untried;
  double tooNarrow_ = untried;
};

double sizeOf(const Mask& mask) {
  return static_cast<double>(std::ranges::count(mask.data, 255));
}

/// Equation 2.21: the slope of h at this size, kept finite for an empty or a full object.
double volumeSlope(double size, double pixels) {
  return portableLog(std::max(size, 0.5) / std::max(pixels - size, 0.5));
}

/// The unary terms of the Lagrangian, equation 2.20.
Plane<float> lagrangianGains(Plane<float> gains, double slope, double multiplier, const Mask& centre,
                             Plane<float>& distances) {
  for (float& gain : gains.data) gain -= static_cast<float>(slope);
  if (multiplier == 0) return gains;
  if (distances.data.empty()) distances = signedDistance(centre);
  for (size_t i = 0; i < gains.data.size(); ++i)
    gains.data[i] -= static_cast<float>(multiplier) * distances.data[i];
  return gains;
}

/// OneCut's mask at its own histogram weight.
Mask startingMask(const ImageView& image, const Evidence& evidence, CutoutOptions options,
                  const Progress& progress) {
  options.histogramWeight.reset();
  return oneCut(image, evidence, options, progress).mask;
}

}  // namespace

CutoutResult fastTrustRegion(const ImageView& image, const Evidence& evidence, const CutoutOptions& options,
                             const Progress& progress) {
  CutoutResult result;
  result.mask = startingMask(image, evidence, options, progress.part(0, 0.25));
  const ConstrainedEnergy problem(image, evidence, CutoutMethod::Ftr, options);
  const JointEnergy& energy = problem.energy();
  GridCut graph = problem.buildGraph(energy.histogramWeight());
  result.energy = energy.evaluate(result.mask);
  result.stop = Stop::MaxIterations;

  TrustRegion region;
  Mask current = result.mask.crop(problem.window());
  Plane<float> distances;  // From the current boundary, once they are needed.
  while (result.stop != Stop::Converged && result.iterations() < options.maxIterations) {
    const Progress step = progress.part(0.25, 1).iteration(result.iterations(), 4);
    const double size = sizeOf(current);
    const double slope = volumeSlope(size, static_cast<double>(result.mask.data.size()));
    Mask candidate =
        graph.solve(lagrangianGains(problem.dataGains(), slope, region.multiplier(), current, distances),
                    problem.marks(), step);

    Mask whole = problem.wholeMask(candidate);
    const Energy reached = energy.evaluate(whole);
    const double actual = result.energy.total() - reached.total();
    if (actual > 0) {
      // h is convex, so its tangent promises more than it delivers and the prediction is positive too.
      const double newSize = sizeOf(candidate);
      const double predicted =
          actual + energy.volume(newSize) - energy.volume(size) - slope * (newSize - size);
      region.accept(actual / std::max(predicted, actual));
      current = std::move(candidate);
      distances = {};
      result.mask = std::move(whole);
      result.energy = reached;
    } else if (!region.reject(candidate != current)) {
      result.stop = Stop::Converged;
    }
    result.trace.push_back(result.energy.total());
    step.report(1);
  }
  return result;
}

}  // namespace histocut
