#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "histocut/fit/epipolar.hpp"
#include "histocut/views/match_statistics.hpp"
#include "histocut/views/rectify.hpp"
#include "histocut/views/warp.hpp"
#include "rendered_room.hpp"
#include "stereo_scene.hpp"

using namespace rendered;
using Catch::Matchers::ContainsSubstring;

namespace {

/// A wall, a floor, and a box in front of the wall.
Scene yard() {
  return render(240, 180,
                {{everywhere, {0, 0, 6}}, {everywhere, {0, 0.2F, -16}}, {{90, 20, 170, 80}, {0, 0, 20}}});
}

Image warpedAlone(const Image& image, const Homography& map) {
  Team alone(1);
  return warped(image, map, image.width, image.height, alone, {});
}

}  // namespace

TEST_CASE("The epipolar geometry is found among outliers, even if one plane holds most matches", "[views]") {
  const double onPlane = GENERATE(0.0, 0.85);
  const Homography turn{{1, -0.05, 0.1, 0.05, 1, 0.02, -0.08, 0.01, 1}};
  Random random(3);
  const auto anywhere = [&] { return 1.4 * test::uniform(random) - 0.7; };
  std::vector<Match> exact;
  std::vector<Match> matches;
  for (int i = 0; i < 300; ++i) {
    const double x = anywhere();
    const double y = anywhere();
    const double nearness = test::uniform(random) < onPlane ? 0.1 : 0.1 + anywhere() / 8;
    const auto [u, v] = turn.apply(x - nearness, y + 0.3 * nearness);
    exact.push_back({x, y, u, v});
    matches.push_back({x, y, u + 5e-4 * test::normal(random), v + 5e-4 * test::normal(random)});
    if (i % 4 == 0) matches.push_back({x, y, anywhere(), anywhere()});
  }
  const EpipolarFit fit = fitEpipolarGeometry(matches, 0.002);
  CHECK(fit.withParallax > 200 * (1 - onPlane));
  CHECK(std::ranges::all_of(
      exact, [&](const Match& match) { return fit.geometry.model.squaredError(match) < 1e-6; }));
}

TEST_CASE("A warp by whole pixels copies them, and leaves the rest transparent", "[views]") {
  const Image image = yard().left;
  const Image moved = warpedAlone(image, Homography::zoomAndShift(1, 3, -2));
  CHECK(std::equal(image.view().pixel(0, 2), image.view().pixel(1, 2), moved.view().pixel(3, 0)));
  CHECK(moved.view().pixel(3, 0)[3] == 255);
  CHECK(moved.view().pixel(2, 0)[3] == 0);
  CHECK(moved.view().pixel(3, image.height - 2)[3] == 0);
}

TEST_CASE("A turned view is rectified, alike on any threads", "[views]") {
  const Scene scene = yard();
  const Homography turn{{0.97, -0.2, 20, 0.2, 0.97, -22, 1e-4, 0, 1}};
  const Image turned = warpedAlone(scene.right, turn);
  const RectifiedPair pair = rectify(scene.left, turned, {.threads = 1});
  CHECK(pair.right.data == rectify(scene.left, turned, {.threads = 3}).right.data);
  CHECK_FALSE(pair.swapped);
  std::vector<Match> exact;
  for (int y = 10; y < 180; y += 10) {
    for (int x = 30; x < 240; x += 10) exact.push_back({1.0 * x, 1.0 * y, x - scene.truth(x, y), 1.0 * y});
  }
  const std::vector<Match> rectified = mapped(exact, pair.homographies[0], pair.homographies[1].after(turn));
  CHECK(quantileOf(rectified, 0.5, rowGapOf) < 0.2);
  CHECK(quantileOf(rectified, 0, disparityOf) > 0);
  CHECK_THROWS_WITH(rectify(scene.right, turned), ContainsSubstring("no parallax"));
}

TEST_CASE("stereo corrects a right view that is some rows out", "[views][stereo]") {
  const Scene scene = yard();
  const StereoResult result = stereo(scene.left, warpedAlone(scene.right, Homography::zoomAndShift(1, 0, 4)));
  CHECK(std::abs(result.pair.misalignment - 4) < 0.2);
  CHECK(scene.badShare(result.disparity) < 0.04);
}
