#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <random>
#include <tuple>

#include "histocut/editor/editor.hpp"
#include "histocut/flow/min_cut.hpp"
#include "histocut/matte/matte.hpp"
#include "histocut/segment/segment.hpp"
#include "painted_scene.hpp"
#include "stereo_scene.hpp"

#include "histocut/image/marks.hpp"

using namespace histocut;
using namespace histocut::detail;

namespace {

/// Large and noisy enough for several bands, levels and rounds of tiles.
const PaintedScene& photo() {
  static const PaintedScene scene(
      701, 533,
      {disc(2, 300, 260, 150), {2, 1.5, {{300, 260}, {600, 80}, {640, 300}}}, disc(3, 560, 440, 60)}, 70);
  return scene;
}

constexpr Box box{120, 50, 540, 380};

template <typename Solve>
void checkAgainstOneThread(Solve solve) {
  const auto expected = solve(1);
  // Catch2 would print every pixel of a failed comparison.
  for (const int threads : {2, 5}) CHECK((solve(threads) == expected));
}

}  // namespace

TEST_CASE("a cut-out and its progress do not depend on the threads", "[threads]") {
  checkAgainstOneThread([](int threads) {
    std::vector<double> fractions;
    const CutoutResult result = cutout(
        photo().image,
        {.box = box, .threads = threads, .onProgress = [&](double done) { fractions.push_back(done); }});
    return std::tuple(result.mask, result.trace, fractions);
  });
}

TEST_CASE("the published methods do not depend on the threads", "[threads]") {
  const CutoutMethod method = GENERATE(CutoutMethod::OneCut, CutoutMethod::GrabCut);
  checkAgainstOneThread([&](int threads) {
    const CutoutResult result = cutout(photo().image, {.box = box, .method = method, .threads = threads});
    return std::tuple(result.mask, result.trace);
  });
}

TEST_CASE("a minimum cut does not depend on the threads", "[threads]") {
  const GridShape grid = GENERATE(GridShape{500, 400}, GridShape{500, 400, 8}, GridShape{50, 40, 6, 100});
  std::mt19937 random(1);
  std::vector<double> source(grid.nodeCount());
  for (double& capacity : source)
    capacity = static_cast<double>(random() % 101) / (grid.directions() == 2 ? 7.0 : 1);
  const std::vector<double> sink(source.rbegin(), source.rend());
  checkAgainstOneThread([&](int threads) {
    const Cut cut = minCut({grid, source, sink, grid.directions() == 2 ? 2.0 : 10.0}, {}, threads);
    return std::tuple(cut.flow, cut.side);
  });
}

TEST_CASE("a correction does not depend on the threads", "[threads]") {
  checkAgainstOneThread([](int threads) {
    Editor editor(photo().image, {{.box = box, .threads = threads}});
    CHECK(!editor.addStroke(disc(backgroundMark, 300, 260, 40)).changed.empty());
    return editor.mask();
  });
}

TEST_CASE("labels do not depend on the threads", "[threads]") {
  checkAgainstOneThread([](int threads) {
    return segment(photo().image,
                   {.strokes = {disc(1, 40, 40, 20), disc(2, 300, 260, 20), disc(3, 560, 440, 20)},
                    .threads = threads})
        .labels;
  });
}

TEST_CASE("a matte does not depend on the threads", "[threads]") {
  const Mask mask = whereMarked(photo().truth, 2);
  checkAgainstOneThread(
      [&](int threads) { return matte(photo().image, {.mask = mask, .threads = threads}).image.data; });
}

TEST_CASE("disparities do not depend on the threads", "[threads]") {
  const StereoMethod method = GENERATE(StereoMethod::Sgm, StereoMethod::Slanted, StereoMethod::Auto);
  const rendered::Scene scene = rendered::render(
      200, 250, {{rendered::everywhere, {0, 0.02F, 4}}, {{60, 40, 150, 170}, {0.03F, 0, 14}}});
  checkAgainstOneThread([&](int threads) {
    const StereoResult result = stereo(scene.left, scene.right, {.method = method, .threads = threads});
    return std::tuple(result.disparity, result.occluded, result.convergence.value_or(Convergence{}).trace);
  });
}
