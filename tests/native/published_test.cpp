#include <algorithm>
#include <bit>
#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_floating_point.hpp>
#include <cmath>
#include <numbers>

#include "histocut/cutout/cutout.hpp"
#include "random.hpp"

using namespace histocut;
using Catch::Matchers::WithinAbs;

namespace {

constexpr int width = 4;
constexpr int height = 3;
constexpr int pixels = width * height;

double xlnx(double x) {
  return x > 0 ? x * std::log(x) : 0;
}

/// A random 4×3 problem, and the energies of docs/methods.md written out directly. A set is a bit a pixel.
struct Tiny {
  Tiny(unsigned seed, CutoutMethod method) {
    Random random(seed);
    for (uint8_t& value : image.data) value = random.between(0, 255);
    options.method = method;
    options.bins = 2;
    options.smoothness = seed % 10 == 0 ? 5000 : random.between(0, 20) / 10.0;
    options.histogramWeight = random.between(1, 30) / 10.0;
    options.connectivity = random.oneIn(2) ? 4 : 8;
    options.contrast = random.oneIn(2);
    marks[0] = backgroundMark;
    marks[random.between(1, pixels - 1)] = objectMark;
    options.marks = marks;
    if (random.oneIn(2)) options.box = Box{1, 0, 3, 3};
    for (float& value : prior.data) value = static_cast<float>(random.between(0, 100)) / 100;
    if (random.oneIn(2)) options.prior = prior.view();
  }

  static bool has(unsigned set, int pixel) { return (set >> pixel & 1) != 0; }
  bool outside(int pixel) const { return options.box && pixel % width == 0; }
  int binOf(int p) const {
    return image.data[3 * p] / 128 * 4 + image.data[3 * p + 1] / 128 * 2 + image.data[3 * p + 2] / 128;
  }

  bool allows(unsigned set) const {
    for (int p = 0; p < pixels; ++p) {
      if (marks[p] == objectMark ? !has(set, p) : (marks[p] == backgroundMark || outside(p)) && has(set, p))
        return false;
    }
    return true;
  }

  struct Pair {
    int p;
    int q;
    double weight;
  };

  std::vector<Pair> pairs() const {
    std::vector<Pair> all;
    double mean = 0;
    const auto distance = [](int p, int q) {
      return std::hypot(p % width - q % width, std::floor(p / 4.0) - std::floor(q / 4.0));
    };
    for (int p = 0; p < pixels; ++p) {
      for (int q = p + 1; q < pixels; ++q) {
        if (distance(p, q) > (options.connectivity == 4 ? 1.1 : 1.5)) continue;
        double square = 0;
        for (int c = 0; c < 3; ++c) square += std::pow(image.data[3 * p + c] - image.data[3 * q + c], 2);
        all.push_back({p, q, square});
        mean += square;
      }
    }
    mean /= static_cast<double>(all.size());
    for (Pair& pair : all) {
      pair.weight = options.smoothness.value_or(0) *
                    (options.contrast ? std::exp(-pair.weight / (2 * mean)) : 1) / distance(pair.p, pair.q);
    }
    return all;
  }

  double smoothnessAndData(unsigned set, const std::vector<Pair>& neighbours) const {
    double sum = 0;
    for (const Pair& pair : neighbours) sum += has(set, pair.p) != has(set, pair.q) ? pair.weight : 0;
    for (int p = 0; p < pixels; ++p) {
      const double likely = std::clamp<double>(prior.data[p], 0.01, 0.99);
      if (options.prior) sum -= std::log(has(set, p) ? likely : 1 - likely);
      if (options.method == CutoutMethod::OneCut && options.box && !outside(p) && !has(set, p)) sum += 1;
    }
    return sum;
  }

  std::array<std::array<double, 2>, 8> counts(unsigned set) const {
    std::array<std::array<double, 2>, 8> all{};
    for (int p = 0; p < pixels; ++p) ++all[binOf(p)][has(set, p) ? 1 : 0];
    return all;
  }

  double energy(unsigned set, const std::vector<Pair>& neighbours) const {
    double overlap = 0;
    double entropy = 0;
    for (const auto& [background, object] : counts(set)) {
      overlap += std::min(background, object);
      entropy -= xlnx(background) + xlnx(object);
    }
    const double volume = xlnx(std::popcount(set)) + xlnx(pixels - std::popcount(set));
    const double weight = options.histogramWeight.value_or(0);
    const double rest = smoothnessAndData(set, neighbours);
    if (options.method == CutoutMethod::GrabCut) return rest + weight * (volume + entropy);
    return rest + weight * overlap + (options.method == CutoutMethod::Ftr ? volume : 0);
  }

  template <typename Cost>
  double least(Cost cost) const {
    double best = 1e18;
    for (unsigned set = 0; set < 1 << pixels; ++set) {
      if (allows(set)) best = std::min(best, cost(set));
    }
    return best;
  }

  Image image{std::vector<uint8_t>(3 * pixels), width, height, 3};
  std::array<uint8_t, pixels> marks{};
  Plane<float> prior{width, height};
  CutoutOptions options;
};

unsigned setOf(const Mask& mask) {
  unsigned set = 0;
  for (int p = 0; p < pixels; ++p) set |= (mask.data[p] & 1U) << p;
  return set;
}

/// What rounding the capacities can cost.
constexpr double rounding = 0.02;

}  // namespace

TEST_CASE("each method reports its stated energy, which never rises, and obeys the marks", "[cutout]") {
  for (const CutoutMethod method : {CutoutMethod::OneCut, CutoutMethod::GrabCut, CutoutMethod::Ftr}) {
    for (unsigned seed = 0; seed < 60; ++seed) {
      CAPTURE(method, seed);
      const Tiny tiny(seed, method);
      const CutoutResult result = cutout(tiny.image, tiny.options);
      REQUIRE(tiny.allows(setOf(result.mask)));
      REQUIRE_THAT(result.energy.total(), WithinAbs(tiny.energy(setOf(result.mask), tiny.pairs()), 1e-3));
      REQUIRE(result.energy.total() == evaluateEnergy(tiny.image, result.mask, tiny.options).total());
      REQUIRE(result.trace.back() == result.energy.total());
      REQUIRE(std::is_sorted(result.trace.rbegin(), result.trace.rend()));
      REQUIRE(result.stop == (method == CutoutMethod::OneCut ? Stop::Exact : Stop::Converged));
    }
  }
}

TEST_CASE("OneCut finds the brute-force minimum", "[cutout]") {
  for (unsigned seed = 0; seed < 60; ++seed) {
    CAPTURE(seed);
    const Tiny tiny(seed, CutoutMethod::OneCut);
    const auto pairs = tiny.pairs();
    const double best = tiny.least([&](unsigned set) { return tiny.energy(set, pairs); });
    REQUIRE_THAT(cutout(tiny.image, tiny.options).energy.total(), WithinAbs(best, rounding));
  }
}

TEST_CASE("GrabCut ends at the brute-force best mask for its own histograms", "[cutout]") {
  for (unsigned seed = 0; seed < 40; ++seed) {
    CAPTURE(seed);
    const Tiny tiny(seed, CutoutMethod::GrabCut);
    const auto pairs = tiny.pairs();
    const unsigned found = setOf(cutout(tiny.image, tiny.options).mask);
    const auto counts = tiny.counts(found);
    const std::array<int, 2> sizes{pixels - std::popcount(found), std::popcount(found)};
    const auto step = [&](unsigned set) {
      double sum = tiny.smoothnessAndData(set, pairs);
      for (int p = 0; p < pixels; ++p) {
        const int side = Tiny::has(set, p) ? 1 : 0;
        sum -= tiny.options.histogramWeight.value_or(0) *
               std::log(std::max(counts[tiny.binOf(p)][side] / sizes[side], 1e-6));
      }
      return sum;
    };
    REQUIRE_THAT(step(found), WithinAbs(tiny.least(step), rounding));
  }
}

TEST_CASE("FTR lies between its start and the brute-force minimum, and mostly reaches that", "[cutout]") {
  int reached = 0;
  for (unsigned seed = 0; seed < 60; ++seed) {
    CAPTURE(seed);
    const Tiny tiny(seed, CutoutMethod::Ftr);
    const auto pairs = tiny.pairs();
    CutoutOptions start = tiny.options;
    start.method = CutoutMethod::OneCut;
    start.histogramWeight.reset();
    const double found = cutout(tiny.image, tiny.options).energy.total();
    const double best = tiny.least([&](unsigned set) { return tiny.energy(set, pairs); });
    REQUIRE(found <= tiny.energy(setOf(cutout(tiny.image, start).mask), pairs) + 1e-3);
    REQUIRE(found >= best - 1e-3);
    reached += found < best + rounding ? 1 : 0;
  }
  CHECK(reached >= 45);
}

TEST_CASE("from seeds the default histogram weights are those of the thesis's equation 3.1", "[cutout]") {
  const Image flat{std::vector<uint8_t>(pixels, 7), width, height, 1};
  Mask mask(width, height);
  mask.fill({0, 0, 1, 3}, 255);
  const auto energyOf = [&](CutoutMethod method) {
    return evaluateEnergy(
               flat, mask,
               {.method = method, .smoothness = 2, .bins = 32, .connectivity = 4, .contrast = false})
        .total();
  };
  CHECK_THAT(energyOf(CutoutMethod::OneCut), WithinAbs(2 * std::numbers::ln2 * 3 + 6, 1e-9));
  CHECK_THAT(energyOf(CutoutMethod::Ftr), WithinAbs(xlnx(3) + xlnx(9) + 4 * std::numbers::ln2 * 3 + 6, 1e-9));
  CHECK_THAT(energyOf(CutoutMethod::GrabCut), WithinAbs(6, 1e-9));
}
