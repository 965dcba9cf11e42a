#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <cmath>
#include <random>

#include "histocut/mask/coco_rle.hpp"
#include "histocut/mask/polygons.hpp"

using namespace histocut;
using Catch::Matchers::ContainsSubstring;

namespace {

template <typename Inside>
Mask drawn(int width, int height, Inside inside) {
  Mask mask(width, height);
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) mask(x, y) = inside(x, y) ? 255 : 0;
  }
  return mask;
}

/// Noise of any density, on its own or sprinkled over stripes.
Mask randomMask(unsigned seed, unsigned maxSide) {
  std::mt19937 random(seed);
  const int width = 1 + static_cast<int>(random() % maxSide);
  const int height = 1 + static_cast<int>(random() % maxSide);
  const bool hasStripes = seed % 2 == 0;
  const auto density = random() % (hasStripes ? 12 : 101);
  return drawn(width, height, [&](int x, int y) {
    return (random() % 100 < density) != (hasStripes && (x * x + 2 * y * y) / 90 % 2 == 0);
  });
}

int64_t turn(Corner a, Corner b, Corner c) {
  return int64_t{b.x - a.x} * (c.y - a.y) - int64_t{b.y - a.y} * (c.x - a.x);
}

int64_t doubledArea(const Ring& ring) {
  int64_t sum = 0;
  for (size_t i = 0; i < ring.size(); ++i) sum += turn({}, ring[i], ring[(i + 1) % ring.size()]);
  return sum;
}

int winding(const Ring& ring, double x, double y) {
  int sum = 0;
  for (size_t i = 0; i < ring.size(); ++i) {
    const Corner a = ring[i];
    const Corner b = ring[(i + 1) % ring.size()];
    if ((a.y <= y) != (b.y <= y) && a.x + (y - a.y) * (b.x - a.x) / (b.y - a.y) > x)
      sum += b.y > a.y ? 1 : -1;
  }
  return sum;
}

double distanceToSegment(Corner point, Corner a, Corner b) {
  const double dx = b.x - a.x;
  const double dy = b.y - a.y;
  const double along =
      std::clamp(((point.x - a.x) * dx + (point.y - a.y) * dy) / (dx * dx + dy * dy), 0.0, 1.0);
  return std::hypot(a.x + along * dx - point.x, a.y + along * dy - point.y);
}

double distanceToRing(Corner point, const Ring& ring) {
  double least = INFINITY;
  for (size_t i = 0; i < ring.size(); ++i) {
    least = std::min(least, distanceToSegment(point, ring[i], ring[(i + 1) % ring.size()]));
  }
  return least;
}

std::vector<Ring> ringsOf(const std::vector<Polygon>& polygons) {
  std::vector<Ring> rings;
  for (const Polygon& polygon : polygons) {
    rings.push_back(polygon.outer);
    rings.insert(rings.end(), polygon.holes.begin(), polygon.holes.end());
  }
  return rings;
}

/// Whether two segments share more than an end.
bool collide(Corner a, Corner b, Corner c, Corner d) {
  const auto isWithin = [](Corner point, Corner from, Corner to) {
    return point != from && point != to && distanceToSegment(point, from, to) < 1e-9;
  };
  const bool cross = turn(a, b, c) * turn(a, b, d) < 0 && turn(c, d, a) * turn(c, d, b) < 0;
  return cross || isWithin(a, c, d) || isWithin(b, c, d) || isWithin(c, a, b) || isWithin(d, a, b) ||
         (a == c && b == d) || (a == d && b == c);
}

int countCollisions(const std::vector<Ring>& rings) {
  std::vector<std::pair<Corner, Corner>> segments;
  int collisions = 0;
  for (const Ring& ring : rings) {
    for (size_t i = 0; i < ring.size(); ++i) {
      const Corner to = ring[(i + 1) % ring.size()];
      collisions += std::ranges::count(ring, to) != 1;
      for (const auto& [a, b] : segments) collisions += collide(a, b, ring[i], to);
      segments.emplace_back(ring[i], to);
    }
  }
  return collisions;
}

/// 255 where exactly one polygon covers a point near the pixel's centre, 0 where none does, and else 1.
Mask filled(const std::vector<Polygon>& polygons, int width, int height) {
  Mask mask(width, height);
  for (const Polygon& polygon : polygons) {
    for (int i = 0; i < width * height; ++i) {
      const std::div_t at = std::div(i, width);
      int cover = winding(polygon.outer, at.rem + 0.5001, at.quot + 0.5);
      for (const Ring& hole : polygon.holes) cover += winding(hole, at.rem + 0.5001, at.quot + 0.5);
      if (cover != 0) mask.data[i] = cover == 1 && mask.data[i] == 0 ? 255 : 1;
    }
  }
  return mask;
}

}  // namespace

TEST_CASE("RLE strings are those that pycocotools wrote for the same masks", "[mask]") {
  const auto check = [](const Mask& mask, const std::string& counts) {
    CHECK(toCocoRle(mask).counts == counts);
    CHECK((fromCocoRle({mask.height, mask.width, counts}) == mask));
  };
  check(Mask(5, 3), "?");
  check(Mask(5, 3, 255), "0?");
  check(drawn(4, 6, [](int x, int y) { return x == 3 && y == 5; }), "g01");
  const auto ring = [](int x, int y) {
    return (x - 11) * (x - 11) + (y - 8) * (y - 8) < 60 && (x - 12) * (x - 12) + (y - 7) * (y - 7) > 9;
  };
  check(drawn(23, 17, ring), "Y2792N2N2N2OGO21L32MN32MM52KO32MN32NON2442N2NP2");
  check(drawn(11, 7, [](int x, int y) { return (x * x * 7 + y * 13 + x * y) % 5 < 2; }),
        "011010011O61LOL010O010011O61LOL010O010O");
  Mask large(3000, 2000);
  large.fill({700, 0, 2900, 2000}, 255);
  large.fill({3, 41, 4, 85}, 255);
  large(2950, 7) = 255;
  check(large, R"(il5\1kWaZ1djXV4\]`hNQTgiKA)");
}

TEST_CASE("RLE round-trips", "[mask]") {
  for (unsigned seed = 0; seed < 300; ++seed) {
    const Mask mask = randomMask(seed, 50);
    REQUIRE((fromCocoRle(toCocoRle(mask)) == mask));
  }
}

TEST_CASE("uncompressed RLE may have empty runs", "[mask]") {
  const std::vector<double> runs{0, 1, 0, 2, 2, 0, 0, 1, 0};
  CHECK(fromCocoRuns(2, 3, runs).data == std::vector<uint8_t>{255, 255, 0, 255, 0, 255});
}

TEST_CASE("malformed RLE is refused with its cause", "[mask]") {
  CHECK_THROWS_WITH(fromCocoRle({3, 5, ""}), ContainsSubstring("covers 0 pixels"));
  CHECK_THROWS_WITH(fromCocoRle({3, 5, "??"}), ContainsSubstring("covers 30 pixels"));
  CHECK_THROWS_WITH(fromCocoRle({3, 5, "1g"}), ContainsSubstring("middle of a number"));
  CHECK_THROWS_WITH(fromCocoRle({3, 5, "1 "}), ContainsSubstring("index 1"));
  CHECK_THROWS_WITH(fromCocoRle({3, 5, "O`0"}), ContainsSubstring("run 0 of rle.counts is -1"));
  CHECK_THROWS_WITH(fromCocoRle({3, 5, "oooooooooooooooo0"}), ContainsSubstring("more than 7 characters"));
  CHECK_THROWS_WITH(fromCocoRle({0, 5, ""}), ContainsSubstring("at least 1"));
  CHECK_THROWS_WITH(fromCocoRle({100000, 100000, "0"}), ContainsSubstring("limit"));
  CHECK_THROWS_WITH(fromCocoRuns(3, 5, std::vector{7.5, 7.5}), ContainsSubstring("whole number"));
}

TEST_CASE("an island in a hole, and a piece that touches diagonally, are polygons of their own", "[mask]") {
  Mask mask(6, 6);
  mask.fill({0, 0, 5, 5}, 255);
  mask.fill({1, 1, 4, 4}, 0);
  mask(2, 2) = mask(5, 5) = 1;
  const std::vector<Polygon> polygons = toPolygons(mask);
  REQUIRE(polygons.size() == 3);
  CHECK(polygons[0].outer == Ring{{0, 0}, {5, 0}, {5, 5}, {0, 5}});
  CHECK(polygons[0].holes == std::vector<Ring>{Ring{{1, 4}, {4, 4}, {4, 1}, {1, 1}}});
  CHECK(polygons[1].outer == Ring{{2, 2}, {3, 2}, {3, 3}, {2, 3}});
  CHECK(polygons[2].outer == Ring{{5, 5}, {6, 5}, {6, 6}, {5, 6}});
  CHECK(toPolygons(Mask(3, 3)).empty());
}

TEST_CASE("polygons fill to exactly the mask, and their rings are simple", "[mask]") {
  for (unsigned seed = 0; seed < 100; ++seed) {
    const Mask mask = randomMask(seed, 20);
    const std::vector<Polygon> polygons = toPolygons(mask);
    REQUIRE((filled(polygons, mask.width, mask.height) == mask));
    REQUIRE(countCollisions(ringsOf(polygons)) == 0);
  }
}

TEST_CASE("simplified rings stay within the tolerance, apart, and on their own side", "[mask]") {
  for (unsigned seed = 0; seed < 150; ++seed) {
    const Mask mask = randomMask(seed, 24);
    const double tolerance = std::array{0.8, 1.5, 1e6}[seed % 3];
    const std::vector<Polygon> polygons = toPolygons(mask, {tolerance});
    const std::vector<Ring> exact = ringsOf(toPolygons(mask));
    const std::vector<Ring> rings = ringsOf(polygons);
    REQUIRE(rings.size() == exact.size());
    for (size_t i = 0; i < rings.size(); ++i) {
      REQUIRE(doubledArea(rings[i]) * doubledArea(exact[i]) > 0);
      REQUIRE(std::ranges::all_of(exact[i],
                                  [&](Corner c) { return distanceToRing(c, rings[i]) < tolerance + 1e-9; }));
    }
    REQUIRE(countCollisions(rings) == 0);
    REQUIRE(std::ranges::count(filled(polygons, mask.width, mask.height).data, 1) == 0);
  }
}

TEST_CASE("a tolerance of one pixel takes the stairs out of a disc", "[mask]") {
  const Mask disc = drawn(220, 220, [](int x, int y) { return std::hypot(x - 110, y - 110) < 100; });
  CHECK(toPolygons(disc)[0].outer.size() > 400);
  CHECK(toPolygons(disc, {1})[0].outer.size() < 60);
  CHECK_THROWS_WITH(toPolygons(disc, {-1}), ContainsSubstring("tolerance is -1"));
}
