#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <cmath>

#include "histocut/image/distance.hpp"
#include "histocut/image/pyramid.hpp"
#include "histocut/image/runs.hpp"
#include "histocut/image/strokes.hpp"
#include "random.hpp"

using namespace histocut;
using namespace histocut::detail;

TEST_CASE("the signed distance is exact, and measured to the boundary between pixels", "[image]") {
  for (unsigned seed = 0; seed < 60; ++seed) {
    Random random(seed);
    const int width = random.between(2, 19);
    Mask mask(width, random.between(1, 15));
    for (uint8_t& side : mask.data)
      side = random.oneIn(2 + static_cast<int>(seed)) == (seed % 2 == 0) ? 255 : 0;
    mask.data[0] = ~mask.data[1];
    const Plane<float> distances = signedDistance(mask);
    for (int p = 0; p < std::ssize(mask.data); ++p) {
      double nearest = 1e9;
      for (int q = 0; q < std::ssize(mask.data); ++q) {
        const int rows = p / width - q / width;
        if (mask.data[p] != mask.data[q])
          nearest = std::min(nearest, std::hypot(p % width - q % width, rows));
      }
      REQUIRE(std::abs(distances.data[p] - (mask.data[p] != 0 ? 0.5 - nearest : nearest - 0.5)) < 1e-5);
    }
  }
}

TEST_CASE("pieces join at corners and through later rows", "[image]") {
  Mask mask(6, 4);
  mask.data = {1, 0, 1, 0, 0, 1,  //
               1, 0, 1, 0, 0, 0,  //
               0, 1, 0, 0, 1, 1,  //
               0, 0, 0, 0, 0, 0};
  CHECK(Pieces(mask).count() == 3);
  Mask seeds(6, 4);
  seeds(4, 2) = 1;
  keepPiecesTouching(mask, seeds);
  CHECK(boundsOf(mask) == Rect{4, 2, 6, 3});
}

TEST_CASE("a stroke marks the pixels within its radius, and those that its path runs through", "[image]") {
  for (unsigned seed = 0; seed < 100; ++seed) {
    Random random(seed);
    const auto coordinate = [&] { return random.between(-500, 2500) / 101.0; };
    const Point a{coordinate(), coordinate()};
    const Point b{coordinate(), coordinate()};
    const double radius = random.between(0, 400) / 97.0;
    Plane<uint8_t> marks(20, 20);
    paintStroke(marks, {2, radius, {a, b}});
    for (int p = 0; p < 400; ++p) {
      const int row = p / 20;
      const Point centre{p % 20 + 0.5 - a.x, row + 0.5 - a.y};
      const Point way{b.x - a.x, b.y - a.y};
      const double along =
          std::clamp((centre.x * way.x + centre.y * way.y) / (way.x * way.x + way.y * way.y), 0.0, 1.0);
      const double distance = std::hypot(centre.x - along * way.x, centre.y - along * way.y);
      if (distance < std::max(radius, 0.5) - 1e-4) REQUIRE(marks.data[p] == 2);
      if (distance > std::max(radius, 0.71) + 1e-4) REQUIRE(marks.data[p] == 0);
    }
  }
}

TEST_CASE("a reduced pixel is the mean of the opaque pixels under it", "[image]") {
  const Image image{
      {100, 0, 0, 255, 200, 0, 0, 9, 1, 2, 3, 0, 250, 250, 250, 0, 250, 250, 250, 0, 4, 5, 6, 0}, 3, 2, 4};
  Team team(2);
  const Pyramid pyramid(image, team);
  const Pixels half = pyramid.read({1, pyramid.bounds(1)});
  CHECK(std::abs(channelOf(half(0, 0), 0) - 150) <= 1);
  CHECK(channelOf(half(0, 0), 1) == 0);
  CHECK(half(1, 0) == transparent);
  CHECK(pyramid.hasTransparency());
}
