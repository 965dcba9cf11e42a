#include "histocut/stereo/stereo.hpp"

#include <algorithm>
#include <catch2/catch_approx.hpp>
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <map>
#include <numeric>

#include "stereo_scene.hpp"

using namespace rendered;
using enum StereoMethod;

namespace {

/// A box in front of a wall.
Scene step(float wall) {
  return render(128, 96, {{everywhere, {0, 0, wall}}, {{48, 24, 96, 72}, {0, 0, wall + 9}}});
}

/// A wall, a floor that meets it at row 60, and a box in front of the wall.
Scene room() {
  return render(160, 120,
                {{everywhere, {0, 0, 6}}, {everywhere, {0, 0.35F, -15}}, {{60, 8, 120, 44}, {0.03F, 0, 14}}});
}

/// The NCC of two 3×3 patches, straight from its definition.
double correlation(const Scene& scene, int x, int y, int disparity) {
  if (!scene.left.view().bounds().contains(x - disparity, y)) return 0;
  const auto patch = [y](const ImageView& image, int centre) {
    std::array<double, 9> values{};
    double mean = 0;
    for (int i = 0; i < 9; ++i) {
      const uint8_t* pixel = image.pixel(std::clamp(centre + i % 3 - 1, 0, image.width - 1),
                                         std::clamp(y + i / 3 - 1, 0, image.height - 1));
      values[i] = pixel[0] + pixel[1] + pixel[2];
      mean += values[i] / 9;
    }
    for (double& value : values) value -= mean;
    return values;
  };
  const auto dot = [](const auto& a, const auto& b) {
    return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
  };
  const auto left = patch(scene.left, x);
  const auto right = patch(scene.right, x - disparity);
  return dot(left, right) / std::max(std::sqrt(dot(left, left) * dot(right, right)), 1e-6);
}

Energy thesisEnergy(const Scene& scene, const Plane<float>& disparity) {
  double data = 0;
  double steps = 0;
  std::map<std::array<int, 4>, int> counts;
  for (int y = 0; y < disparity.height; ++y) {
    for (int x = 0; x < disparity.width; ++x) {
      const auto d = static_cast<int>(disparity(x, y));
      data -= correlation(scene, x, y, d);
      if (x > 0) steps += std::min(std::abs(disparity(x - 1, y) - disparity(x, y)), 2.0F);
      if (y > 0) steps += std::min(std::abs(disparity(x, y - 1) - disparity(x, y)), 2.0F);
      const uint8_t* pixel = scene.left.view().pixel(x, y);
      ++counts[{d, pixel[0] / 16, pixel[1] / 16, pixel[2] / 16}];
    }
  }
  double histogram = 0;
  for (const auto& [cell, count] : counts) histogram -= count * std::log(count);
  return {8 * data, 3 * steps, histogram};
}

/// The surface that all but a few of each segment's pixels lie on, or −1.
std::vector<int> surfaceOfSegments(const Scene& scene, const StereoResult& result) {
  std::vector<std::array<int, 4>> votes(result.planes.size());
  for (size_t i = 0; i < scene.surface.data.size(); ++i) {
    ++votes[result.segments.data[i]][scene.surface.data[i]];
    ++votes[result.segments.data[i]][3];
  }
  std::vector<int> surfaces;
  for (const auto& vote : votes) {
    const auto most = std::max_element(vote.begin(), vote.begin() + 3);
    surfaces.push_back(10 * *most >= 9 * vote[3] ? static_cast<int>(most - vote.begin()) : -1);
  }
  return surfaces;
}

}  // namespace

TEST_CASE("every method finds a step and its occlusion, with the range estimated", "[stereo]") {
  const StereoMethod method = GENERATE(Sgm, Expansion, Slanted, Auto);
  const float wall = GENERATE(4.0F, -5.0F, -20.0F);
  CAPTURE(method, wall);
  const Scene scene = step(wall);
  const StereoResult result = stereo(scene.left, scene.right, {.method = method});
  CHECK(scene.badShare(result.disparity) < 0.02);
  CHECK(result.range.min <= wall);
  CHECK(result.range.max >= wall + 9);
  std::array<std::array<int, 2>, 2> confusion{};
  for (size_t i = 0; i < scene.hidden.data.size(); ++i)
    ++confusion[scene.hidden.data[i]][result.occluded.data[i]];
  CHECK(20 * confusion[0][1] < confusion[0][0]);
  // The thesis's energy has no model of occlusion.
  if (method != Expansion) CHECK(confusion[1][1] > 3 * confusion[1][0]);
}

TEST_CASE("slants come out to a fraction of a pixel", "[stereo]") {
  const Scene scene = room();
  const auto [method, threshold] =
      GENERATE(std::pair{Sgm, 0.75F}, std::pair{Slanted, 0.3F}, std::pair{Auto, 0.3F});
  CAPTURE(method);
  const StereoResult result =
      stereo(scene.left, scene.right, {.method = method, .minDisparity = 0, .maxDisparity = 30});
  CHECK(scene.badShare(result.disparity, threshold) < 0.08);
}

TEST_CASE("expansion reports the thesis's energy, and the histogram term lowers it", "[stereo]") {
  const Scene scene = room();
  StereoOptions options{.method = Expansion, .minDisparity = -2, .maxDisparity = 28};
  const StereoResult with = stereo(scene.left, scene.right, options);
  options.histogramWeight = 0;
  const StereoResult without = stereo(scene.left, scene.right, options);
  const Energy expected = thesisEnergy(scene, with.disparity);
  const Energy reported = with.convergence.value_or(Convergence{}).energy;
  for (const auto term : {&Energy::data, &Energy::smoothness, &Energy::histogram}) {
    CHECK((reported.*term).value_or(0) == Catch::Approx((expected.*term).value_or(1)).epsilon(1e-4));
  }
  CHECK(expected.total() < thesisEnergy(scene, without.disparity).total());
  CHECK_FALSE(without.convergence.value_or(Convergence{}).energy.histogram);
}

TEST_CASE("slanted labels the boundaries of a room", "[stereo]") {
  const Scene scene = room();
  StereoOptions options{.method = Slanted, .minDisparity = 0, .maxDisparity = 30};
  const bool fromTruth = GENERATE(false, true);
  if (fromTruth) options.initialDisparity = scene.truth.data;
  const StereoResult result = stereo(scene.left, scene.right, options);
  const std::vector<int> surfaces = surfaceOfSegments(scene, result);
  std::map<BoundaryType, std::array<int, 2>> rightAndAll;
  for (const auto& [segments, type] : result.boundaries) {
    const int first = surfaces[segments[0]];
    const int second = surfaces[segments[1]];
    if (first < 0 || second < 0) continue;
    using enum BoundaryType;
    const BoundaryType expected = first == second ? Coplanar : first + second == 1 ? Hinge : Occlusion;
    rightAndAll[expected][0] += type == expected && (type != Occlusion || first == 2);
    ++rightAndAll[expected][1];
  }
  REQUIRE(rightAndAll.size() == 3);
  for (const auto& [type, counts] : rightAndAll) {
    CAPTURE(fromTruth, type, counts);
    CHECK(counts[0] >= 0.85 * counts[1]);
  }
}

TEST_CASE("slanted's planes give its disparities, and may face the camera", "[stereo]") {
  const Scene scene = room();
  const bool frontoParallel = GENERATE(false, true);
  const StereoResult result =
      stereo(scene.left, scene.right,
             {.method = Slanted, .minDisparity = -9, .maxDisparity = 40, .frontoParallel = frontoParallel});
  for (int y = 0; y < 120; y += 13) {
    for (int x = 0; x < 160; x += 13)
      CHECK(result.disparity(x, y) == result.planes[result.segments(x, y)].at(x, y));
  }
  CHECK(std::ranges::all_of(result.planes, [](const DisparityPlane& plane) {
          return plane.a == 0 && plane.b == 0;
        }) == frontoParallel);
}

TEST_CASE("the energy never rises", "[stereo]") {
  const Scene scene = room();
  const StereoOptions options{.method = GENERATE(Expansion, Slanted, Auto), .maxIterations = 4};
  const Convergence convergence =
      stereo(scene.left, scene.right, options).convergence.value_or(Convergence{});
  REQUIRE(convergence.iterations() > 1);
  CHECK(std::ranges::is_sorted(convergence.trace, std::greater<>()));
  CHECK(convergence.trace.back() == convergence.energy.total());
}

TEST_CASE("any size and any range give values within the range", "[stereo]") {
  const StereoMethod method = GENERATE(Sgm, Expansion, Slanted, Auto);
  Random random(7);
  for (int trial = 0; trial < 40; ++trial) {
    const int width = 1 + static_cast<int>(random.below(trial % 2 == 0 ? 5 : 50));
    const int height = 1 + static_cast<int>(random.below(trial % 3 == 0 ? 3 : 70));
    std::array<Image, 2> views;
    for (Image& view : views) {
      view = {std::vector<uint8_t>(4 * static_cast<size_t>(width) * height), width, height, 4};
      for (uint8_t& value : view.data) value = trial % 5 == 0 ? 255 : std::min(random.below(400), 255U);
    }
    // Unrelated views are refused once they are large enough to have features.
    if (std::min(width, height) >= 24) views[1] = views[0];
    const int low = static_cast<int>(random.below(120)) - 70;
    const int high = low + static_cast<int>(random.below(trial % 4 == 0 ? 2 : 90));
    CAPTURE(method, width, height, low, high);
    const StereoResult result =
        stereo(views[0], views[1], {.method = method, .minDisparity = low, .maxDisparity = high});
    CHECK(std::ranges::all_of(result.disparity.data, [&](float d) { return d >= low && d <= high; }));
    CHECK(std::ranges::all_of(stereo(views[0], views[1], {.method = method}).disparity.data,
                              [&](float d) { return std::abs(d) < width; }));
  }
}

TEST_CASE("the estimated range holds a small obstacle that is much nearer than the rest", "[stereo]") {
  const int width = GENERATE(400, 1240);
  const Scene scene = render(width, 300, {{everywhere, {0, 0.02F, 4}}, {{200, 140, 230, 170}, {0, 0, 90}}});
  const StereoResult result = stereo(scene.left, scene.right, {.method = Sgm});
  CHECK(std::abs(result.disparity(215, 155) - 90) < 1);
}

TEST_CASE("a large pair is solved from coarse to fine, with its small parts", "[stereo]") {
  const float wall = GENERATE(9.0F, -75.0F);
  const Scene scene = render(
      1301, 781, {{{-1000, -1000, 3000, 1000}, {0.01F, 0, wall}}, {{690, 340, 720, 370}, {0, 0, wall + 60}}});
  const StereoMethod method = wall > 0 ? Auto : Sgm;
  const StereoResult result =
      stereo(scene.left, scene.right, {.method = method, .minDisparity = -80, .maxDisparity = 80});
  CHECK(scene.badShare(result.disparity) < 0.005);
  CHECK(std::abs(result.disparity(705, 355) - (wall + 60)) < 1);
}

TEST_CASE("a plain wall that the views light differently keeps its place", "[stereo]") {
  // The wall has faint marks on a slope of brightness, which an offset of 3 levels would move by 15 pixels.
  Scene scene = render(200, 150, {{everywhere, {0, 0, 20}}});
  for (int i = 0; i < 200 * 150 * 3; ++i) {
    const int x = i / 3 % 200;
    scene.left.data[i] = static_cast<uint8_t>(100 + x / 5 + texture(0, x / 3.0, i / 600 / 5, 0) / 30);
    scene.right.data[i] =
        static_cast<uint8_t>(103 + (x + 20) / 5 + texture(0, (x + 20) / 3.0, i / 600 / 5, 0) / 30);
  }
  CHECK(scene.badShare(stereo(scene.left, scene.right, {.minDisparity = 0, .maxDisparity = 40}).disparity) <
        0.02);
}
