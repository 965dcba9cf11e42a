#include "histocut/matte/matte.hpp"

#include <array>
#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <cmath>
#include <random>
#include <stdexcept>

using namespace histocut;
using Catch::Matchers::ContainsSubstring;

namespace {

constexpr std::array objectColour{220, 120, 40};

/// An orange object over a shaded blue ground, with its true alpha, and a mask and a trimap made from that.
struct Composite {
  Image image;
  Mask alpha;
  Mask mask;
  Mask trimap;

  template <typename Coverage>
  Composite(int width, int height, Coverage coverage)
      : image{{}, width, height, 4}, alpha(width, height), mask(alpha), trimap(alpha) {
    for (int y = 0; y < height; ++y) {
      for (int x = 0; x < width; ++x) {
        const double unclamped = coverage(x, y);
        const double a = std::clamp(unclamped, 0.0, 1.0);
        const std::array ground{30, 60 + 80 * y / height, 200 - 60 * x / width};
        for (int c = 0; c < 3; ++c)
          image.data.push_back(std::lround(a * objectColour[c] + (1 - a) * ground[c]));
        image.data.push_back(255);
        alpha(x, y) = std::lround(255 * a);
        mask(x, y) = a >= 0.5 ? 255 : 0;
        trimap(x, y) = unclamped > 1.5 ? 255 : unclamped < -0.5 ? 0 : 128;
      }
    }
  }
};

/// It spans several tiles, and its sides are not multiples of four.
Composite furryDisc(double softness) {
  return {203, 171, [=](int x, int y) {
            return 0.5 + (55 - std::hypot(x - 100, y - 85)) / softness +
                   0.2 * std::sin(40 * std::atan2(y - 85, x - 100));
          }};
}

/// Over the pixels where either is neither 0 nor 255, or they differ.
double meanError(const Mask& alpha, const Mask& truth) {
  double sum = 0;
  int count = 0;
  for (size_t i = 0; i < truth.data.size(); ++i) {
    sum += std::abs(alpha.data[i] - truth.data[i]);
    count += alpha.data[i] != truth.data[i] || truth.data[i] % 255 != 0;
  }
  return sum / 255 / std::max(count, 1);
}

}  // namespace

TEST_CASE("from a trimap, matte recovers alpha and the object's colour, and keeps what is known", "[matte]") {
  const Composite scene = furryDisc(14);
  const Matte result = matte(scene.image, {.trimap = scene.trimap});
  CHECK(meanError(result.alpha, scene.alpha) < 0.02);
  int worstColour = 0;
  int wrong = 0;
  for (size_t i = 0; i < scene.alpha.data.size(); ++i) {
    const uint8_t* pixel = &result.image.data[4 * i];
    wrong += pixel[3] != result.alpha.data[i];
    wrong += scene.trimap.data[i] != 128 && pixel[3] != scene.trimap.data[i];
    for (int c = 0; c < 3; ++c) {
      if (pixel[3] == 0) wrong += pixel[c] != 0;
      if (pixel[3] > 25) worstColour = std::max(worstColour, std::abs(pixel[c] - objectColour[c]));
    }
  }
  CHECK(wrong == 0);
  CHECK(worstColour < 20);
}

TEST_CASE("from a mask, a soft edge comes back soft", "[matte]") {
  const Composite scene = furryDisc(4);
  CHECK(meanError(matte(scene.image, {.mask = scene.mask}).alpha, scene.alpha) <
        meanError(scene.mask, scene.alpha) / 4);
}

TEST_CASE("from a mask, sharp edges stay sharp, and thin parts and slits survive", "[matte]") {
  const Composite scene(
      300, 200, [](int x, int y) { return (x < 120) != (y == 50 || y / 2 == 50 || (x == 200 && y == 150)); });
  CHECK((matte(scene.image, {.mask = scene.mask}).alpha == scene.mask));
}

TEST_CASE("where colours say nothing, the mask stands", "[matte]") {
  Composite scene(300, 200, [](int x, int y) { return x < 120 || y == 50; });
  std::ranges::fill(scene.image.data, 255);
  const Mask alpha = matte(scene.image, {.mask = scene.mask}).alpha;
  CHECK(alpha(250, 50) > 127);
  CHECK(alpha(250, 54) == 0);
  CHECK(alpha(116, 150) == 255);
  CHECK(alpha(123, 150) == 0);
}

TEST_CASE("a thin part of a colour of its own stays opaque", "[matte]") {
  Composite scene(300, 200, [](int x, int y) { return x < 120 || y / 2 == 50; });
  for (int x = 120; x < 300; ++x) {
    for (const int y : {100, 101}) std::fill_n(&scene.image.data[4 * (y * 300 + x)], 3, 0);
  }
  const Mask alpha = matte(scene.image, {.mask = scene.mask}).alpha;
  CHECK(alpha(220, 100) > 240);
  CHECK(alpha(220, 99) < 10);
}

TEST_CASE("a lone pixel and a diagonal hair survive", "[matte]") {
  const Composite dot(90, 70, [](int x, int y) { return x == 40 && y == 30; });
  CHECK((matte(dot.image, {.mask = dot.mask}).alpha == dot.mask));
  const Composite hair(90, 70, [](int x, int y) { return x == y; });
  CHECK((matte(hair.image, {.mask = hair.mask}).alpha == hair.mask));
}

TEST_CASE("from a mask, the band widens to take in a blurred edge", "[matte]") {
  const Composite scene(1000, 800, [](int x, int y) { return 0.5 + (500 - x) / (y < 400 ? 36.0 : 0.1); });
  const Mask alpha = matte(scene.image, {.mask = scene.mask}).alpha;
  for (const int x : {488, 500, 512}) CHECK(std::abs(alpha(x, 200) - scene.alpha(x, 200)) < 25);
  CHECK(alpha(499, 600) == 255);
  CHECK(alpha(501, 600) == 0);
}

TEST_CASE("transparent pixels stay so, and their hidden colour counts for nothing", "[matte]") {
  Composite scene = furryDisc(6);
  const auto paint = [&](uint8_t hidden) {
    for (int y = 0; y < scene.image.height; ++y) {
      uint8_t* row = &scene.image.data[4 * y * scene.image.width];
      for (int x = 91; x < 104; ++x)
        std::ranges::copy(std::array<uint8_t, 4>{hidden, 9, hidden, 0}, row + 4 * x);
      row[4 * 110 + 3] = 100;
    }
  };
  for (const MatteOptions& options :
       {MatteOptions{.mask = scene.mask}, MatteOptions{.trimap = scene.trimap}}) {
    paint(0);
    const Matte result = matte(scene.image, options);
    paint(255);
    CHECK((matte(scene.image, options).image.data == result.image.data));
    CHECK(result.alpha(90, 85) == 255);
    CHECK(result.alpha(91, 85) == 0);
    CHECK(result.alpha(110, 85) == 100);
  }
}

TEST_CASE("degenerate trimaps and masks", "[matte]") {
  const Composite scene = furryDisc(6);
  const Mask none(scene.mask.width, scene.mask.height, 0);
  const Mask all(scene.mask.width, scene.mask.height, 255);
  const auto without = [&](Mask trimap, uint8_t value) {
    std::ranges::replace(trimap.data, value, uint8_t{128});
    return trimap;
  };
  CHECK((matte(scene.image, {.trimap = scene.mask}).alpha == scene.mask));
  CHECK((matte(scene.image, {.trimap = without(scene.trimap, 255)}).alpha == none));
  CHECK((matte(scene.image, {.trimap = without(scene.trimap, 0)}).alpha == all));
  CHECK((matte(scene.image, {.mask = none}).alpha == none));
  CHECK((matte(scene.image, {.mask = all}).image.data == scene.image.data));
  CHECK_THROWS_WITH(matte(scene.image, {.trimap = without(all, 255)}), ContainsSubstring("all unknown"));
  CHECK_THROWS_WITH(matte(scene.image, {}), ContainsSubstring("neither"));
  CHECK_THROWS_WITH(matte(scene.image, {.mask = all, .trimap = all}), ContainsSubstring("both"));
  CHECK_THROWS_WITH(matte(scene.image, {.mask = Mask(3, 3)}), ContainsSubstring("mask is 3×3"));
}

TEST_CASE("noise of any size and layout keeps its known pixels", "[matte]") {
  for (unsigned seed = 0; seed < 60; ++seed) {
    std::mt19937 random(seed);
    const auto side = [&] { return 1 + static_cast<int>(random() % (random() % 2 == 0 ? 4 : 150)); };
    Image image{{}, side(), side(), std::array{1, 3, 4}[seed % 3]};
    Mask trimap(image.width, image.height);
    image.data.resize(trimap.data.size() * image.channels);
    for (uint8_t& value : image.data) value = random() % 4 * 85;
    for (uint8_t& value : trimap.data)
      value = random() % (seed % 2 == 0 ? 3 : 256) * 255 / (seed % 2 == 0 ? 2 : 255);
    trimap.data.back() = 0;
    trimap(0, 0) = 255;
    const Matte result = matte(image, {.trimap = trimap});
    int wrong = 0;
    for (size_t i = 0; i < trimap.data.size(); ++i) {
      const int own = image.channels == 4 ? image.data[4 * i + 3] : 255;
      wrong += trimap.data[i] % 255 == 0 ? result.alpha.data[i] != (trimap.data[i] & own)
                                         : result.alpha.data[i] > own;
    }
    REQUIRE(wrong == 0);
    REQUIRE(matte(image, {.mask = trimap}).image.data.size() == 4 * trimap.data.size());
  }
}

TEST_CASE("matte reports rising progress, and stops when the callback throws", "[matte]") {
  const Composite scene = furryDisc(6);
  std::vector<double> fractions;
  matte(scene.image, {.mask = scene.mask, .onProgress = [&](double done) { fractions.push_back(done); }});
  CHECK(fractions.size() > 5);
  CHECK(std::ranges::is_sorted(fractions));
  CHECK(fractions.back() == 1);
  const auto stop = [](double done) {
    if (done > 0.4) throw std::runtime_error("stop");
  };
  CHECK_THROWS_WITH(matte(scene.image, {.mask = scene.mask, .onProgress = stop}), "stop");
}
