#include <catch2/catch_approx.hpp>
#include <catch2/catch_test_macros.hpp>
#include <cmath>

#include "histocut/cutout/cutout.hpp"
#include "histocut/region/level_cut.hpp"
#include "histocut/region/minimise.hpp"
#include "painted_scene.hpp"

using namespace histocut;
using namespace histocut::detail;
using namespace histocut::detail::region;
using Catch::Approx;

namespace {

Cue randomCue(const Rect& area, Random& random) {
  Cue cue{{area, Plane<float>(128, 128)}};
  Plane<float> coarse(6, 6);
  for (float& logOdds : coarse.data) logOdds = static_cast<float>(random.between(-60, 60)) / 10;
  cue.logOdds.values = resample(coarse, area, area, 128, 128);
  return cue;
}

double totalOf(const RegionEnergy& energy, const Mask& mask, Team& team) {
  return EnergyByCell(energy, mask.bounds()).update(mask, nullptr, team).total();
}

}  // namespace

TEST_CASE("without cells' histograms, one cut finds the least energy of all masks", "[region]") {
  Team team(1);
  for (unsigned seed = 0; seed < 8; ++seed) {
    Random random(seed);
    Image image{std::vector<uint8_t>(3 * 9), 3, 3, 3};
    for (uint8_t& value : image.data) value = random.between(0, 255);
    const Pyramid pyramid(image, team);
    const Cue cue = randomCue(pyramid.bounds(), random);
    const RegionEnergy energy(pyramid, cue,
                              {.local = 0, .boundary = 10, .connectivity = seed % 2 == 0 ? 4 : 8});
    const Pixels pixels = pyramid.read({0, pyramid.bounds()});
    const Mask cut = energy.graph(0, pixels).solve(
        energy.linearGains({0, pyramid.bounds()}, energy.colors().binsOf(pixels)), Plane<uint8_t>(3, 3));
    double least = 0;
    for (int bits = 0; bits < 1 << 9; ++bits) {
      Mask mask(3, 3);
      for (int i = 0; i < 9; ++i) mask.data[i] = (bits >> i & 1) * 255;
      least = std::min(least, totalOf(energy, mask, team));
    }
    CHECK(totalOf(energy, cut, team) == Approx(least).margin(0.01));
  }
}

TEST_CASE("no step raises the energy, and the changed cells account for each fall", "[region]") {
  Team team(1);
  for (unsigned seed = 0; seed < 6; ++seed) {
    Random random(seed);
    const PaintedScene scene(random.between(70, 150), random.between(70, 150), {disc(2, 50, 40, 30)}, 120);
    const Pyramid pyramid(scene.image, team);
    const Cue cue = randomCue(pyramid.bounds(), random);
    const RegionEnergy energy(pyramid, cue, {.local = 2});
    const Window whole{0, pyramid.bounds()};
    Mask mask = above(energy.logOdds(whole));
    const Plane<uint8_t> marks(mask.width, mask.height);
    LevelCut cut(energy, whole, mask, marks, team);
    EnergyByCell scores(energy, mask.bounds());
    const double first = scores.update(mask, nullptr, team).total();
    double last = first;
    while (!cut.isSettled()) {
      cut.cutTiles({});
      const double total = scores.update(mask, &cut.changedCells(), team).total();
      REQUIRE(total == totalOf(energy, mask, team));
      REQUIRE(total <= last + 0.1);
      last = total;
    }
    CHECK(last < first - 100);
  }
}

TEST_CASE("a box far larger than the network's last view is cut only within that view", "[region]") {
  Team team(1);
  const PaintedScene scene(1200, 900, {disc(2, 600, 400, 30)});
  const Pyramid pyramid(scene.image, team);
  const LabelMarks marks{Plane<uint8_t>()};
  const Rect view{540, 340, 660, 460};
  Cue cue = findCue({pyramid, marks, objectMark, view.grown(-20)}, team, {});
  cue.allowedAreas = {pyramid.bounds()};
  const Region found = cutAroundCue(RegionEnergy(pyramid, cue, {}), {pyramid, marks}, nullptr, team, {});
  CHECK(view.grown(cellSize).contains(found.area));
  Mask mask(1200, 900);
  mask.paste(found.mask, found.area.left, found.area.top);
  CHECK(scene.wrong(mask) < 20);
}

TEST_CASE("the Potts term is the boundary's length", "[region]") {
  const PaintedScene scene(100, 90, {disc(2, 50, 40, 30)});
  const auto smoothnessOf = [&](const Rect& object) {
    Mask mask(100, 90);
    mask.fill(object, 1);
    return evaluateEnergy(scene.image, mask, {.connectivity = 4, .contrast = false}).smoothness.value_or(0);
  };
  // These have 200, 4 and 90 pairs of neighbours on different sides.
  CHECK(smoothnessOf({20, 24, 80, 64}) == Approx(50 * smoothnessOf({31, 32, 32, 33})));
  CHECK(smoothnessOf({0, 0, 32, 90}) == Approx(22.5 * smoothnessOf({31, 32, 32, 33})));
}

TEST_CASE("resampling takes means by area, and interpolates between centres", "[region][image]") {
  Plane<float> plane(3, 1);
  plane.data = {0, 6, 12};
  const Rect area{10, 0, 16, 1};
  CHECK(resample(plane, area, area, 2, 1).data == std::vector<float>{2, 10});
  CHECK(resample(plane, area, area, 6, 1).data == std::vector<float>{0, 1.5, 4.5, 7.5, 10.5, 12});
  CHECK(resampledSum(plane, area, {11, 0, 14, 1}) == 13.5F);
}
