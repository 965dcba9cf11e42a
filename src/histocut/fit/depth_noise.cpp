// The wasm compiles this file for size.
#include "histocut/fit/depth_noise.hpp"

#include <array>
#include <cmath>
#include <optional>
#include <span>
#include <vector>

#include "histocut/core/math.hpp"
#include "histocut/core/order.hpp"
#include "histocut/geometry/plane_moments.hpp"

namespace histocut::detail {
namespace {

constexpr int side = 8;

/// As shares of the depth: the scatter of a patch of depth that has been smoothed, and its undulation, at
/// most.
constexpr double smoothedScatter = 0.0018;
constexpr double mostUndulation = 0.006;

struct Patch {
  double inverseDepth;
  double deviation;
};

/// The scatter about their own plane of count × count pixels, unless most are missing.
std::optional<Patch> measure(const PlaneView<float>& inverseDepth, int left, int top, int count, int stride) {
  PlaneMoments moments;
  for (int y = top; y < std::min(top + count * stride, inverseDepth.height); y += stride) {
    for (int x = left; x < std::min(left + count * stride, inverseDepth.width); x += stride) {
      if (inverseDepth(x, y) > 0) moments.add(x - left, y - top, inverseDepth(x, y), 1);
    }
  }
  const auto plane = moments.count * 2.5 > count * count ? moments.fit() : std::nullopt;
  if (!plane) return std::nullopt;
  return Patch{moments.w / moments.count,
               std::sqrt(moments.meanSquare(*plane) * moments.count / (moments.count - 3))};
}

template <typename Value>
double quantile(std::span<const Patch> patches, double share, Value value) {
  std::vector<double> values(patches.size());
  std::ranges::transform(patches, values.begin(), value);
  return valueOfRank(values, static_cast<size_t>(share * (values.size() - 1)));
}

/// Patches on edges and clutter scatter more than the noise, and may be the greater part.
constexpr double flatShare = 0.3;

/// Compares the nearer half of the patches with the farther.
int estimatePower(std::span<const Patch> patches, double middle) {
  std::vector<Patch> near;
  std::vector<Patch> far;
  for (const Patch& patch : patches) (patch.inverseDepth > middle ? near : far).push_back(patch);
  if (near.size() < 8 || far.size() < 8) return 0;
  const auto ratio = [&](double share, auto value) {
    return (quantile(near, share, value) + 1e-30) / (quantile(far, share, value) + 1e-30);
  };
  const double depths = ratio(0.5, &Patch::inverseDepth);
  if (depths < 1.15) return 0;
  const double power = portableLog(ratio(flatShare, &Patch::deviation)) / portableLog(depths);
  // Most sensors triangulate, and a steep floor close by scatters more for other reasons: lean towards 0.
  return power < 0.9 ? 0 : (power < 1.5 ? 1 : 2);
}

/// The step between inverse depths if they are evenly spaced, as whole disparities are, and otherwise 0.
double latticeStep(const PlaneView<float>& inverseDepth, int stride) {
  std::vector<double> levels;
  for (int y = 0; y < inverseDepth.height; y += stride) {
    for (int x = 0; x < inverseDepth.width; x += stride) {
      if (inverseDepth(x, y) > 0) levels.push_back(inverseDepth(x, y));
    }
  }
  sortRising(levels);
  std::vector<double> gaps;
  for (size_t i = 1; i < levels.size(); ++i) {
    if (levels[i] > levels[i - 1]) gaps.push_back(levels[i] - levels[i - 1]);
  }
  if (gaps.size() < 5) return 0;
  const double median = valueOfRank(gaps, gaps.size() / 2);
  const auto even =
      std::ranges::count_if(gaps, [&](double gap) { return std::abs(gap - median) < median / 50; });
  return 3 * even >= 2 * std::ssize(gaps) ? median : 0;
}

/// A phone fills in a few measured points with a smooth surface, whose error is a slow undulation. Small
/// patches hide it, but the scatter of even the flattest keeps growing with their size, as that of noise does
/// not. Returns the amplitude that covers the undulation, or 0 if there is none.
template <typename Amplitude>
double undulationOf(const PlaneView<float>& inverseDepth, int stride, Amplitude amplitude) {
  constexpr double flattestShare = 0.03;
  constexpr double leastGrowth = 1.25;
  std::array<double, 3> scatters{};
  for (int size = 0; size < 3; ++size) {
    const int spacing = (size + 1) * stride;
    std::vector<Patch> patches;
    for (int top = 0; top + side * spacing <= inverseDepth.height; top += side * stride) {
      for (int left = 0; left + side * spacing <= inverseDepth.width; left += side * stride) {
        if (const auto patch = measure(inverseDepth, left, top, side, spacing)) patches.push_back(*patch);
      }
    }
    if (patches.size() < 30) return 0;
    scatters[size] = quantile(patches, flattestShare, amplitude);
    if (size > 0 && scatters[size] <= leastGrowth * scatters[size - 1]) return 0;
  }
  return 7 * scatters[2];
}

}  // namespace

DepthNoise estimateNoise(const PlaneView<float>& inverseDepth, int stride, double unit) {
  std::vector<Patch> wide;
  std::vector<Patch> narrow;
  for (int top = 0; top < inverseDepth.height; top += side * stride) {
    for (int left = 0; left < inverseDepth.width; left += side * stride) {
      if (const auto patch = measure(inverseDepth, left, top, side, stride)) wide.push_back(*patch);
      if (const auto patch = measure(inverseDepth, left, top, 5, divideUp(stride, 4)))
        narrow.push_back(*patch);
    }
  }
  DepthNoise noise{.relativeFloor = 8e-4F, .absoluteFloor = static_cast<float>(0.35 * unit)};
  if (wide.empty()) wide = narrow;
  if (wide.empty()) return noise;

  noise.medianInverseDepth = static_cast<float>(quantile(wide, 0.5, &Patch::inverseDepth));
  noise.power = estimatePower(wide, noise.medianInverseDepth);
  const auto amplitude = [&](const Patch& patch) {
    return patch.deviation / DepthNoise{.amplitude = 1, .power = noise.power}.deviation(patch.inverseDepth);
  };
  // A low quantile of scatters is a little below the deviation behind them.
  noise.amplitude = static_cast<float>(1.1 * quantile(wide, flatShare, amplitude));
  if (!narrow.empty()) {
    // Where the floor holds the deviation up, the scatter that was measured says little.
    const double measured = DepthNoise{noise.amplitude, noise.power}.deviation(noise.medianInverseDepth);
    const double most = measured < noise.deviation(noise.medianInverseDepth) ? 1.5 : 4;
    noise.correlation = std::clamp(noise.amplitude / (quantile(narrow, 0.5, amplitude) + 1e-30), 1.0, most);
    // Each patch's own plane absorbs part of a correlated error.
    noise.amplitude *= static_cast<float>(1 + 0.2 * (noise.correlation - 1));
  }
  const float w = noise.medianInverseDepth;
  const double shareOfDepth = DepthNoise{.amplitude = 1, .power = noise.power}.deviation(w) / w;
  if (noise.amplitude * shareOfDepth < smoothedScatter) {
    const double undulation =
        std::min(undulationOf(inverseDepth, std::max(stride, 2), amplitude), mostUndulation / shareOfDepth);
    noise.undulates = undulation > noise.amplitude && undulation * shareOfDepth > noise.relativeFloor;
    if (noise.undulates) {
      noise.amplitude = static_cast<float>(undulation);
      noise.correlation = 2.5;
    }
  }
  // On a staircase the flattest patches are the treads, which hide the rounding.
  if (quantile(wide, flatShare / 2, &Patch::deviation) < 1e-5 * noise.medianInverseDepth) {
    const auto rounding = static_cast<float>(0.35 * latticeStep(inverseDepth, 2 * stride));
    if (rounding > noise.deviation(noise.medianInverseDepth)) {
      noise.amplitude = rounding;
      noise.power = 0;
      noise.correlation = 3;
    }
  }
  return noise;
}

}  // namespace histocut::detail
