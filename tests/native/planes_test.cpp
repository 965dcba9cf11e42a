#include "histocut/fit/planes.hpp"

#include <algorithm>
#include <catch2/catch_approx.hpp>
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <numbers>
#include <set>

#include "histocut/core/error.hpp"
#include "histocut/fit/regions.hpp"
#include "rendered_room.hpp"

using namespace histocut;
using namespace histocut::detail;
using namespace histocut::test;
using Catch::Approx;
using Catch::Matchers::ContainsSubstring;

namespace {

/// The label that most of a true surface has, and the share that has it.
std::pair<int, double> majority(const Room& room, const PlanesResult& result, size_t surface) {
  std::vector<double> counts(result.planes.size() + 1);
  double total = 0;
  for (size_t i = 0; i < room.truth.data.size(); ++i) {
    if (room.truth.data[i] != surface) continue;
    ++counts[result.labels.data[i]];
    ++total;
  }
  const auto most = std::ranges::max_element(counts);
  return {most - counts.begin(), *most / total};
}

void checkRoom(const Room& room, const PlanesResult& result) {
  REQUIRE(result.planes.size() == room.planes.size());
  for (size_t surface = 1; surface <= room.planes.size(); ++surface) {
    CAPTURE(surface);
    const auto [label, share] = majority(room, result, surface);
    REQUIRE(label > 0);
    CHECK(share > 0.93);
    const FittedPlane& found = result.planes[label - 1];
    CHECK(found.normal.dot(room.planes[surface - 1].normal) > std::cos(std::numbers::pi / 180));
    CHECK(found.offset == Approx(room.planes[surface - 1].offset).epsilon(0.01));
  }
}

PlanesResult fitMillimetres(const Plane<uint16_t>& depth, const PlaneOptions& options = {}) {
  return fitPlanes({std::span<const uint16_t>(depth.data), depth.width, depth.height}, options);
}

}  // namespace

TEST_CASE("A room's planes are found within 1°, whatever the sensor", "[fit]") {
  const RoomOptions options =
      GENERATE(RoomOptions{}, RoomOptions{.noiseAtOneMetre = 0, .holes = 0},
               RoomOptions{.noiseAtOneMetre = 0.005}, RoomOptions{.noiseAtOneMetre = 0.01, .noisePower = 0},
               RoomOptions{.noiseAtOneMetre = 0.004, .noisePower = 1}, RoomOptions{.holes = 0.3},
               RoomOptions{.width = 80, .height = 60}, RoomOptions{.width = 640, .height = 480, .holes = 0.5},
               RoomOptions{.width = 1000, .height = 750});
  CAPTURE(options.width, options.noiseAtOneMetre, options.noisePower, options.holes);
  const Room room(options);
  checkRoom(room, fitPlanes(room.view(), room.options()));
}

TEST_CASE("A ball is not carved into planes", "[fit]") {
  const Room room(
      {.width = 640, .height = 480, .noiseAtOneMetre = GENERATE(0.0, 0.0005, 0.0015), .ball = true});
  const PlanesResult result = fitPlanes(room.view(), room.options());
  checkRoom(room, result);
  CHECK(majority(room, result, Room::ballLabel).first == 0);
}

TEST_CASE("The planes' figures agree with their labels", "[fit]") {
  const Room room;
  const PlanesResult result = fitPlanes(room.view(), room.options());
  std::vector<int> pixels(result.planes.size());
  std::vector<double> squares(result.planes.size());
  int labelledHoles = 0;
  int borders = 0;
  std::set<uint32_t> backWall;
  for (int y = 0; y < room.depth.height; ++y) {
    for (int x = 0; x < room.depth.width; ++x) {
      const int label = result.labels(x, y);
      if (room.truth(x, y) == 0) {
        labelledHoles += label + result.regions(x, y);
        continue;
      }
      borders += x > 0 && room.truth(x - 1, y) != 0 && result.labels(x - 1, y) != label;
      borders += y > 0 && room.truth(x, y - 1) != 0 && result.labels(x, y - 1) != label;
      if (label == 0) continue;
      if (label == 1) backWall.insert(result.regions(x, y));
      const FittedPlane& plane = result.planes[label - 1];
      ++pixels[label - 1];
      squares[label - 1] +=
          std::pow(plane.normal.dot(room.camera.backProject(x, y, room.depth(x, y))) + plane.offset, 2);
    }
  }
  CHECK(labelledHoles == 0);
  CHECK(backWall.size() >= 2);
  CHECK(std::ranges::is_sorted(pixels, std::greater()));
  for (size_t i = 0; i < pixels.size(); ++i) {
    CHECK(result.planes[i].pixels == pixels[i]);
    CHECK(result.planes[i].rms == Approx(std::sqrt(squares[i] / pixels[i])).epsilon(1e-3));
  }
  CHECK(result.energy.smoothness.value_or(0) / borders == Approx(1.3).margin(0.15));
  CHECK(result.energy.total() == result.trace.back());
  // The median depth is about 2.6 m.
  CHECK(result.noise == Approx(0.0015 * 2.6 * 2.6).epsilon(0.3));
}

TEST_CASE("Colour settles a crease that the noise hides", "[fit]") {
  const Room room({.noiseAtOneMetre = 0.005});
  Image color{room.truth.data, room.truth.width, room.truth.height, 1};
  for (uint8_t& value : color.data) value *= 50;
  const auto mistakes = [&](const PlanesResult& result) {
    double sum = 0;
    for (size_t surface = 1; surface <= room.planes.size(); ++surface)
      sum += 1 - majority(room, result, surface).second;
    return sum;
  };
  PlaneOptions options = room.options();
  options.color = color.view();
  const PlanesResult result = fitPlanes(room.view(), options);
  CHECK(result.energy.histogram.value_or(0) < 0);
  CHECK(std::ranges::is_sorted(result.trace, std::greater()));
  CHECK(mistakes(result) < 0.7 * mistakes(fitPlanes(room.view(), room.options())));
}

TEST_CASE("Depth that determines no plane gives none", "[fit]") {
  Plane<uint16_t> depth(GENERATE(1, 64, 640), GENERATE(1, 48));
  CHECK(fitMillimetres(depth).planes.empty());
  depth.data.front() = depth.data.back() = 1000;
  CHECK(fitMillimetres(depth).planes.empty());
  depth = Plane<uint16_t>(depth.width, depth.height);
  depth.fill({0, 0, depth.width, 1}, 1000);
  CHECK(fitMillimetres(depth, {.labelCost = 0}).planes.empty());
}

TEST_CASE("Random depth gives no plane, and constant depth one", "[fit]") {
  Plane<uint16_t> depth(GENERATE(8, 160), GENERATE(8, 120), 2000);
  const PlanesResult flat = fitMillimetres(depth);
  REQUIRE(flat.planes.size() == 1);
  CHECK(flat.planes[0].normal.z == Approx(-1));
  CHECK(flat.planes[0].offset == Approx(2));
  CHECK(flat.planes[0].pixels == std::ssize(depth.data));
  Random random(3);
  for (uint16_t& value : depth.data) value = 500 + random.below(5000);
  CHECK(fitMillimetres(depth).planes.empty());
}

TEST_CASE("The steps of whole disparities are not planes", "[fit]") {
  Plane<float> depth(320, 240);
  for (int y = 0; y < depth.height; ++y) {
    for (int x = 0; x < depth.width; ++x) depth(x, y) = 100 / std::round(20 + x / 45.0F + y / 400.0F);
  }
  const PlanesResult result = fitPlanes({std::span<const float>(depth.data), depth.width, depth.height});
  REQUIRE(result.planes.size() == 1);
  CHECK(result.planes[0].pixels == std::ssize(depth.data));
}

TEST_CASE("Wild floats among the depths do no harm", "[fit]") {
  Room room;
  const std::array wild{INFINITY, -1.0F, 1e-38F, 3e38F, 1e-8F, 1e8F, 0.01F, 500.0F};
  for (size_t i = 0; i < room.depth.data.size(); i += 397) room.depth.data[i] = wild[i % wild.size()];
  checkRoom(room, fitPlanes(room.view(), room.options()));
}

TEST_CASE("Fitting planes repeats, reports progress and can be cancelled", "[fit]") {
  const Room room;
  std::vector<double> fractions;
  PlaneOptions options = room.options();
  options.onProgress = [&](double fraction) { fractions.push_back(fraction); };
  CHECK(fitPlanes(room.view(), options).labels == fitPlanes(room.view(), room.options()).labels);
  CHECK(std::ranges::is_sorted(fractions));
  CHECK(fractions.back() == 1);
  options.onProgress = [](double fraction) {
    if (fraction > 0.3) throw std::runtime_error("enough");
  };
  CHECK_THROWS_WITH(fitPlanes(room.view(), options), "enough");
}

TEST_CASE("Bad input to fitPlanes is refused by name", "[fit]") {
  const Plane<uint16_t> depth(4, 3);
  const Image color{std::vector<uint8_t>(6), 3, 2, 1};
  CHECK_THROWS_WITH(fitMillimetres(depth, {.color = color.view()}), ContainsSubstring("color is 3×2"));
  CHECK_THROWS_WITH(fitMillimetres(depth, {.camera = {.fx = 0}}), ContainsSubstring("fx is 0"));
  CHECK_THROWS_WITH(fitMillimetres(depth, {.smoothness = -1}), ContainsSubstring("smoothness is -1"));
  CHECK_THROWS_WITH(fitPlanes({{}, 4, 3}), ContainsSubstring("depth.data has 0 values"));
  CHECK_THROWS_WITH(fitPlanes({{}, 5000, 4000}), ContainsSubstring("16 megapixels"));
}

TEST_CASE("Regions are the pieces that a flood fill finds", "[fit]") {
  Random random(GENERATE(1, 2, 3));
  Plane<uint16_t> labels(23, 17);
  for (uint16_t& label : labels.data) label = random.below(3);
  Plane<uint32_t> expected(labels.width, labels.height);
  uint32_t count = 0;
  const auto flood = [&](auto self, int x, int y, int label) -> void {
    if (!labels.bounds().contains(x, y) || labels(x, y) != label || expected(x, y) != 0) return;
    expected(x, y) = count;
    for (int i = 0; i < 9; ++i) self(self, x + i % 3 - 1, y + i / 3 - 1, label);
  };
  for (int y = 0; y < labels.height; ++y) {
    for (int x = 0; x < labels.width; ++x) {
      if (labels(x, y) == 0 || expected(x, y) != 0) continue;
      ++count;
      flood(flood, x, y, labels(x, y));
    }
  }
  CHECK(numberRegions(labels) == expected);
}

TEST_CASE("The slow waves of a phone's depth do not split a plane", "[fit]") {
  Room room({.width = 256, .height = 192, .noiseAtOneMetre = 0.0001, .holes = 0});
  for (int y = 0; y < room.depth.height; ++y) {
    for (int x = 0; x < room.depth.width; ++x)
      room.depth(x, y) *=
          static_cast<float>(1 + 0.004 * (std::sin(x / 13.0 + y / 31.0) + std::sin(y / 11.0 - x / 37.0)));
  }
  const PlanesResult result = fitPlanes(room.view(), room.options());
  CHECK(result.planes.size() == room.planes.size());
  for (size_t surface = 1; surface <= 3; ++surface) CHECK(majority(room, result, surface).second > 0.9);
}

TEST_CASE("65535 is no reading", "[fit]") {
  Plane<uint16_t> depth(80, 60, 2000);
  depth.fill({0, 0, 80, 20}, 65535);
  const PlanesResult result = fitMillimetres(depth);
  REQUIRE(result.planes.size() == 1);
  CHECK(result.planes[0].pixels == 80 * 40);
}
