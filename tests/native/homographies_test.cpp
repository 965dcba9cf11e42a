#include "histocut/fit/homographies.hpp"

#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "rendered_room.hpp"

using namespace histocut;
using namespace histocut::detail;
using namespace histocut::test;
using Catch::Matchers::ContainsSubstring;

namespace {

Vector3 project(const Homography& homography, double x, double y) {
  const Vector3 mapped = homography.map(x, y);
  return mapped * (1 / mapped.z);
}

struct SceneOptions {
  int planes = 3;
  int inliers = 60;  ///< On each plane.
  int outliers = 200;
  double noise = 0.5;
  double scale = 1;
};

/// Upright strips side by side across a view of 640×480, each with its own homography.
struct Scene {
  std::vector<Homography> homographies;
  std::vector<double> matches;
  std::vector<int> truth;

  explicit Scene(const SceneOptions& options = {}) {
    Random random(7);
    const auto add = [&](int label, std::array<double, 4> match) {
      for (const double value : match) matches.push_back(value * options.scale);
      truth.push_back(label);
    };
    for (int k = 0; k < options.planes; ++k) {
      const double sign = k % 2 == 0 ? 1 : -1;
      homographies.push_back(
          {{1 + 0.08 * sign, 0.03, 12.0 * k - 25 * sign, 0.04 * sign, 0.97, 9.0 * k, 1e-4 * sign, 2e-5, 1}});
      for (int i = 0; i < options.inliers; ++i) {
        const double x = (k + uniform(random)) * 640 / options.planes;
        const double y = uniform(random) * 480;
        const Vector3 seen = project(homographies.back(), x, y);
        add(k + 1, {x, y, seen.x + options.noise * normal(random), seen.y + options.noise * normal(random)});
      }
    }
    for (int i = 0; i < options.outliers; ++i) {
      add(0, {uniform(random) * 640, uniform(random) * 480, uniform(random) * 640, uniform(random) * 480});
    }
  }

  /// For each true label, the one that most of its matches were given.
  std::vector<int> pairLabels(const HomographiesResult& result) const {
    std::vector<std::vector<int>> counts(homographies.size() + 1,
                                         std::vector<int>(result.homographies.size() + 1));
    for (size_t i = 0; i < truth.size(); ++i) ++counts[truth[i]][result.labels[i]];
    std::vector<int> paired(counts.size());
    for (size_t k = 1; k < counts.size(); ++k)
      paired[k] = std::ranges::max_element(counts[k]) - counts[k].begin();
    return paired;
  }
};

}  // namespace

TEST_CASE("Homographies and their number are found among outliers", "[fit]") {
  const SceneOptions options =
      GENERATE(SceneOptions{}, SceneOptions{.noise = 0}, SceneOptions{.noise = 2}, SceneOptions{.scale = 8},
               SceneOptions{.scale = 0.001}, SceneOptions{.planes = 7, .inliers = 30},
               SceneOptions{.planes = 1, .inliers = 40, .outliers = 500},
               SceneOptions{.planes = 1, .inliers = 8, .outliers = 0},
               SceneOptions{.planes = 2, .inliers = 1000, .outliers = 1000, .noise = 1.5},
               SceneOptions{.planes = 0, .outliers = 1000});
  CAPTURE(options.planes, options.inliers, options.noise, options.scale);
  const Scene scene(options);
  const HomographiesResult result = fitHomographies(scene.matches);
  REQUIRE(std::ssize(result.homographies) == options.planes);
  CHECK(std::ranges::is_sorted(result.trace, std::greater()));
  const std::vector<int> paired = scene.pairLabels(result);
  double wrong = 0;
  for (size_t i = 0; i < scene.truth.size(); ++i) wrong += paired[scene.truth[i]] != result.labels[i];
  CHECK(wrong / scene.truth.size() < 0.03);
  for (int k = 0; k < options.planes; ++k) {
    REQUIRE(paired[k + 1] > 0);
    const double x = (k + 0.5) * 640 / options.planes;
    const Vector3 found =
        project(result.homographies[paired[k + 1] - 1], x * options.scale, 240 * options.scale);
    const Vector3 expected = project(scene.homographies[k], x, 240);
    CHECK(std::hypot(found.x / options.scale - expected.x, found.y / options.scale - expected.y) <
          0.01 + 6 * options.noise / std::sqrt(options.inliers));
  }
}

TEST_CASE("Duplicates, order and lost points do not change the fit", "[fit]") {
  const Scene scene;
  const HomographiesResult clean = fitHomographies(scene.matches);
  std::vector<double> messy{NAN, 1, 2, 3};
  std::vector<uint16_t> expected{0};
  for (size_t i = scene.truth.size(); i-- > 0;) {
    for (size_t copy = 0; copy <= i % 3; ++copy) {
      messy.insert(messy.end(), &scene.matches[4 * i], &scene.matches[4 * i] + 4);
      expected.push_back(clean.labels[i]);
    }
  }
  CHECK(fitHomographies(messy).labels == expected);
}

TEST_CASE("Too few matches, or matches on a line, give no homography", "[fit]") {
  const int count = GENERATE(0, 1, 3, 200);
  const double noise = GENERATE(0.0, 0.5);
  Random random(2);
  std::vector<double> matches;
  for (int i = 0; i < count; ++i) {
    matches.insert(matches.end(), {3.0 * i, 2.0 * i + noise * normal(random), 3.0 * i + 9,
                                   2.0 * i + noise * normal(random)});
  }
  const HomographiesResult result = fitHomographies(matches);
  CHECK(result.homographies.empty());
  CHECK(result.labels == std::vector<uint16_t>(count));
}

TEST_CASE("Pixels take the homography that keeps their colour", "[fit]") {
  const Scene scene({.planes = 2});
  const auto texture = [](double x, double y) {
    return 120 + 50 * std::sin(x / 3 + std::sin(y / 11)) + 50 * std::sin(y / 4 + x * y / 9000);
  };
  Image left{std::vector<uint8_t>(640 * 480), 640, 480, 1};
  Image right = left;
  Plane<uint8_t> visible(640, 480);
  for (int y = 0; y < 480; ++y) {
    for (int x = 0; x < 640; ++x) {
      right.data[y * 640 + x] = static_cast<uint8_t>(0.7 * texture(x, y));
      const Vector3 seen = project(scene.homographies[x / 320], x, y);
      left.data[y * 640 + x] = static_cast<uint8_t>(texture(seen.x, seen.y));
      visible(x, y) = seen.x >= 0 && seen.y >= 0 && seen.x <= 639 && seen.y <= 479;
    }
  }
  std::vector<double> fractions;
  const HomographiesResult result = fitHomographies(
      scene.matches, {.left = left.view(), .right = right.view(), .onProgress = [&](double fraction) {
                        fractions.push_back(fraction);
                      }});
  const std::vector<int> paired = scene.pairLabels(result);
  double wrong = 0;
  for (int y = 0; y < 480; ++y) {
    for (int x = 0; x < 640; ++x)
      wrong += result.pixelLabels(x, y) != (visible(x, y) != 0 ? paired[1 + x / 320] : 0);
  }
  CHECK(wrong / (640 * 480) < 0.02);
  CHECK(std::ranges::is_sorted(fractions));
  CHECK(fractions.back() == 1);
}

TEST_CASE("Bad input to fitHomographies is refused by name", "[fit]") {
  const Image view{{0}, 1, 1, 1};
  CHECK_THROWS_WITH(fitHomographies(std::vector<double>(7)), ContainsSubstring("matches has 7 values"));
  CHECK_THROWS_WITH(fitHomographies(std::vector{0.0, 1e300, 0.0, 0.0}), ContainsSubstring("matches[1]"));
  CHECK_THROWS_WITH(fitHomographies(std::vector<double>(400'004)), ContainsSubstring("the limit is 100000"));
  CHECK_THROWS_WITH(fitHomographies({}, {.left = view.view()}), ContainsSubstring("right is missing"));
}
