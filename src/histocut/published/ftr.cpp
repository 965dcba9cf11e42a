// The wasm compiles this file for size.
#include <algorithm>
#include <cmath>
#include <utility>

#include "histocut/core/math.hpp"
#include "histocut/image/distance.hpp"
#include "histocut/published/published.hpp"

namespace histocut::detail {
namespace {

/// The multiplier λ of equation 2.20: the larger it is, the smaller the trust region.
class TrustRegion {
 public:
  double multiplier() const { return multiplier_; }

  /// The step lowered the energy by `agreement` times what its approximation predicted.
  void accept(double agreement) {
    const double scaled =
        agreement >= goodAgreement ? multiplier_ / factor : std::max(multiplier_ * factor, smallest);
    multiplier_ = scaled >= smallest ? scaled : 0;
    hasFailed_ = false;
  }

  /// The step failed to lower the energy. At the multiplier `breakEven` it would tie with staying put, so
  /// just beyond that lies a smaller step, or none.
  void reject(double breakEven) {
    multiplier_ = std::max({breakEven, multiplier_, smallest}) * margin;
    hasFailed_ = true;
  }

  /// The step changed nothing. Returns false if there is nothing left to try: it was unbounded, or the
  /// smallest step that changes anything has just failed.
  bool widen() { return std::exchange(multiplier_, 0) > 0 && !hasFailed_; }

 private:
  static constexpr double factor = 10;           // α
  static constexpr double goodAgreement = 0.25;  // τ
  static constexpr double smallest = 1e-4;
  static constexpr double margin = 1.05;

  double multiplier_ = 0.1;
  bool hasFailed_ = false;
};

double sizeOf(const Mask& mask) {
  return static_cast<double>(std::ranges::count(mask.data, 255));
}

/// Equation 2.21: the slope of h at this size, kept finite for an empty or a full object.
double volumeSlope(double size, double pixels) {
  return portableLog(std::max(size, 0.5) / std::max(pixels - size, 0.5));
}

/// The unary terms of the Lagrangian, equation 2.20.
Plane<float> lagrangianGains(Plane<float> gains, double slope, double multiplier,
                             const Plane<float>& distances) {
  for (size_t i = 0; i < gains.data.size(); ++i)
    gains.data[i] -= static_cast<float>(slope) + static_cast<float>(multiplier) * distances.data[i];
  return gains;
}

/// How far a step goes: the distances from the old boundary, summed over the pixels that change side.
double lengthOf(const Mask& from, const Mask& to, const Plane<float>& distances) {
  double length = 0;
  for (size_t i = 0; i < from.data.size(); ++i)
    length += from.data[i] != to.data[i] ? std::abs(distances.data[i]) : 0;
  return length;
}

/// OneCut's mask at its own histogram weight.
Mask startingMask(const ImageView& image, const CheckedInput& input, CutoutOptions options, Team& team,
                  const Progress& progress) {
  options.histogramWeight.reset();
  return oneCut(image, input, options, team, progress).mask;
}

}  // namespace

CutoutResult fastTrustRegion(const ImageView& image, const CheckedInput& input, const CutoutOptions& options,
                             Team& team, const Progress& progress) {
  CutoutResult result;
  result.mask = startingMask(image, input, options, team, progress.part(0, 0.25));
  const ConstrainedEnergy problem(image, input, CutoutMethod::Ftr, options);
  const JointEnergy& energy = problem.energy();
  GridCut graph = problem.buildGraph(energy.histogramWeight());
  result.energy = energy.evaluate(result.mask);
  result.stop = Stop::MaxIterations;

  TrustRegion region;
  Mask current = result.mask.crop(problem.window());
  Plane<float> distances = signedDistance(current);
  while (result.stop != Stop::Converged && result.iterations() < options.maxIterations) {
    const Progress step = progress.part(0.25, 1).iteration(result.iterations(), 4);
    const double size = sizeOf(current);
    const double slope = volumeSlope(size, static_cast<double>(result.mask.data.size()));
    Mask candidate = graph.solve(lagrangianGains(problem.dataGains(), slope, region.multiplier(), distances),
                                 problem.marks(), team, step);

    if (candidate == current) {
      if (!region.widen()) result.stop = Stop::Converged;
    } else {
      Mask whole = problem.wholeMask(candidate);
      const Energy reached = energy.evaluate(whole);
      const double actual = result.energy.total() - reached.total();
      // h is convex, so its tangent promises more than it delivers.
      const double newSize = sizeOf(candidate);
      const double predicted =
          actual + energy.volume(newSize) - energy.volume(size) - slope * (newSize - size);
      if (actual > 0) {
        region.accept(actual / std::max(predicted, actual));
        current = std::move(candidate);
        distances = signedDistance(current);
        result.mask = std::move(whole);
        result.energy = reached;
      } else {
        region.reject(predicted / lengthOf(current, candidate, distances));
      }
    }
    result.trace.push_back(result.energy.total());
    step.report(1);
  }
  return result;
}

}  // namespace histocut::detail
