#include <catch2/catch_test_macros.hpp>

#include "histocut/editor/editor.hpp"
#include "histocut/segment/segment.hpp"
#include "painted_scene.hpp"

#include "histocut/image/marks.hpp"

using namespace histocut;
using namespace histocut::detail;

TEST_CASE("auto finds an object from each kind of evidence", "[cutout]") {
  const PaintedScene scene(400, 300, {disc(2, 190, 140, 70)});
  Plane<uint8_t> prior(8, 6);
  prior.fill({2, 1, 5, 4}, 220);
  const auto wrongWith = [&](const CutoutOptions& options) {
    return scene.wrong(cutout(scene.image, options).mask);
  };
  CHECK(wrongWith({.box = Box{110, 60, 160, 160}}) < 20);
  CHECK(wrongWith({.box = Box{20, 10, 370, 280}}) < 20);
  CHECK(wrongWith({.box = Box{0, 0, 400, 300}}) < 20);
  CHECK(wrongWith({.strokes = {disc(2, 150, 120, 0)}}) < 20);
  CHECK(wrongWith({.strokes = {disc(2, 150, 120, 2), disc(1, 100, 120, 2)}}) < 20);
  CHECK(wrongWith({.prior = prior.view()}) < 20);
}

TEST_CASE("a prior that is too large or off centre snaps to the object's edges", "[cutout]") {
  const PaintedScene scene(400, 300, {disc(2, 190, 140, 70)});
  for (const int width : {16, 40, 400}) {
    const double scale = width / 400.0;
    for (const Stroke& guess :
         {disc(255, 190 * scale, 140 * scale, 78 * scale), disc(255, 200 * scale, 140 * scale, 70 * scale)}) {
      Plane<uint8_t> prior(width, width * 3 / 4);
      paintStroke(prior, guess);
      CHECK(scene.wrong(cutout(scene.image, {.prior = prior.view()}).mask) < 20);
    }
  }
}

TEST_CASE("auto finds small and thin objects", "[cutout]") {
  const PaintedScene speck(1600, 1200, {disc(2, 400, 300, 12)});
  CHECK(speck.wrong(cutout(speck.image, {.strokes = {disc(2, 400, 300, 0)}}).mask) < 20);
  CHECK(speck.wrong(cutout(speck.image, {.box = Box{250, 150, 400, 400}}).mask) < 20);
  const PaintedScene wire(400, 300, {{2, 1.5, {{60, 50}, {340, 250}}}});
  CHECK(wire.wrong(cutout(wire.image, {.box = Box{50, 40, 300, 220}}).mask) < 100);
}

TEST_CASE("auto follows parts too thin for its coarse level", "[cutout]") {
  const PaintedScene scene(1600, 1200,
                           {disc(2, 800, 600, 250),
                            {2, 1, {{800, 600}, {1300, 200}}},
                            {2, 2, {{800, 600}, {300, 900}, {250, 500}}}});
  CHECK(scene.wrong(cutout(scene.image, {.box = Box{230, 180, 1090, 740}}).mask) < 100);
}

TEST_CASE("an object stroke outside the box adds what it is on, and no more", "[cutout]") {
  const PaintedScene scene(400, 300, {disc(2, 120, 150, 70), disc(3, 310, 150, 50)});
  const Box box{40, 70, 160, 160};
  CHECK(scene.wrong(cutout(scene.image, {.box = box, .strokes = {disc(2, 310, 150, 4)}}).mask, 2, 3) < 20);
  Editor editor(scene.image);
  editor.setBox(box);
  editor.addStroke(disc(2, 310, 150, 4));
  CHECK(scene.wrong(editor.mask(), 2, 3) < 20);
}

TEST_CASE("a box that holds nothing does not spoil an object stroke far from it", "[cutout]") {
  PaintedScene scene(400, 300, {disc(3, 310, 150, 50)});
  for (int y = 0; y < 300; ++y)
    std::fill_n(scene.image.data.begin() + ptrdiff_t{400} * scene.image.channels * y,
                200 * scene.image.channels, 0);
  Mask mask = cutout(scene.image, {.box = Box{40, 70, 60, 60}, .strokes = {disc(2, 310, 150, 4)}}).mask;
  mask.fill({40, 70, 100, 130}, 0);
  CHECK(scene.wrong(mask, 3, 3) < 20);
}

TEST_CASE("a correction changes the region that it points at, and not its twin", "[editor]") {
  const PaintedScene scene(500, 300, {disc(3, 140, 150, 40), disc(3, 360, 150, 40), disc(2, 250, 150, 90)});
  Mask start = scene.truth;
  for (uint8_t& value : start.data) value = value > 1 ? 255 : 0;
  EditorOptions options;
  options.mask = start.view();
  Editor editor(scene.image, options);
  CHECK(editor.mask() == start);

  const Rect changed = editor.addStroke(disc(1, 125, 150, 3)).changed;
  CHECK(Rect{98, 108, 172, 192}.hull(changed) == Rect{98, 108, 172, 192});
  for (int y = 0; y < 300; ++y) {
    for (int x = 0; x < 250; ++x) start(x, y) = scene.truth(x, y) == 2 ? 255 : 0;
  }
  int wrong = 0;
  for (size_t i = 0; i < start.data.size(); ++i) wrong += start.data[i] != editor.mask().data[i] ? 1 : 0;
  CHECK(wrong < 20);
}

TEST_CASE("an editor's mask depends only on the operations that survive", "[editor]") {
  const PaintedScene scene(330, 250, {disc(2, 150, 120, 70), disc(3, 230, 140, 40)}, 60);
  Random random(5);
  const auto randomStroke = [&] {
    const auto point = [&] { return Point{random.between(-20, 350) / 1.0, random.between(-20, 270) / 1.0}; };
    return Stroke{random.between(1, 2), random.between(0, 6) / 1.0, {point(), point()}};
  };
  Editor editor(scene.image);
  Editor plain(scene.image);
  for (int step = 0; step < 12; ++step) {
    const Mask before = editor.mask();
    editor.addStroke(randomStroke());
    const Mask after = editor.mask();
    editor.undo();
    REQUIRE(editor.mask() == before);
    const auto abort = [](double fraction) {
      if (fraction == 1) throw std::runtime_error("abort");
    };
    REQUIRE_THROWS(editor.addStroke(randomStroke(), abort));
    editor.redo();
    REQUIRE(editor.mask() == after);
    editor.undo();

    const Stroke stroke = randomStroke();
    for (Editor* each : {&editor, &plain})
      step == 5 ? each->setBox({70, 40, 210, 160}) : each->addStroke(stroke);
    REQUIRE(editor.mask() == plain.mask());
    REQUIRE_FALSE(editor.canRedo());
  }
}

TEST_CASE("every mark keeps its label, on any shape of image", "[cutout][segment]") {
  for (unsigned seed = 0; seed < 40; ++seed) {
    CAPTURE(seed);
    Random random(seed);
    constexpr std::array<std::array<int, 2>, 8> sizes{
        {{1, 1}, {1, 40}, {70000, 1}, {2, 2}, {9, 7}, {33, 64}, {301, 257}, {3, 30000}}};
    const auto [width, height] = sizes[seed % sizes.size()];
    Image image{std::vector<uint8_t>(4 * static_cast<size_t>(width) * height), width, height, 4};
    const int variety = random.oneIn(2) ? 1 : 255;
    for (uint8_t& value : image.data) value = random.between(0, variety);
    Plane<uint8_t> marks(width, height);
    for (int i = 0; i < 30; ++i) marks.data[random.between(0, width * height - 1)] = random.between(1, 2);
    CutoutOptions options{.marks = marks.data};
    if (random.oneIn(2)) options.box = Box{0, 0, width * 0.7, height * 0.7};
    const Mask mask = cutout(image, options).mask;
    bool kept = true;
    for (size_t i = 0; i < mask.data.size(); ++i) {
      const bool hidden = marks.data[i] == unmarked && image.data[4 * i + 3] == 0;
      if (marks.data[i] != unmarked || hidden)
        kept = kept && mask.data[i] == (marks.data[i] == objectMark ? 255 : 0);
    }
    REQUIRE(kept);

    for (uint8_t& mark : marks.data) mark = mark == 0 ? 0 : 51 * random.between(1, 5);
    const Plane<uint8_t> labels = segment(image, {.marks = marks.data}).labels;
    for (size_t i = 0; i < labels.data.size(); ++i) {
      kept = kept && (marks.data[i] == 0 ? labels.data[i] % 51 == 0 && labels.data[i] > 0
                                         : labels.data[i] == marks.data[i]);
    }
    REQUIRE(kept);
  }
}

TEST_CASE("segment separates touching objects from a click on each", "[segment]") {
  const PaintedScene scene(
      900, 600,
      {disc(2, 250, 300, 150), disc(3, 450, 300, 120), disc(4, 750, 150, 60), disc(5, 760, 480, 15)});
  const SegmentResult result = segment(scene.image, {.strokes = {{1, 2, {{20, 580}, {20, 20}, {500, 20}}},
                                                                 disc(2, 200, 300, 2),
                                                                 disc(3, 480, 300, 2),
                                                                 disc(4, 750, 150, 2),
                                                                 disc(5, 760, 480, 2)}});
  int wrong = 0;
  for (size_t i = 0; i < scene.truth.data.size(); ++i)
    wrong += result.labels.data[i] != scene.truth.data[i] ? 1 : 0;
  CHECK(wrong < 100);
  CHECK(result.trace.back() == result.energy.total());
}

TEST_CASE("segment needs no background", "[segment]") {
  const PaintedScene scene(
      300, 200,
      {{2, 60, {{0, -50}, {0, 250}}}, {3, 70, {{300, -50}, {300, 250}}}, {4, 30, {{-50, 200}, {350, 200}}}});
  const SegmentOptions options{
      .strokes = {disc(1, 150, 80, 2), disc(2, 30, 80, 2), disc(3, 260, 80, 2), disc(4, 150, 185, 2)}};
  CHECK(segment(scene.image, options).labels == scene.truth);
}

TEST_CASE("a label follows its object far beyond the pixels nearest to its marks", "[segment]") {
  const PaintedScene scene(1200, 400, {{2, 20, {{100, 200}, {1100, 200}}}});
  const SegmentResult result = segment(scene.image, {.strokes = {disc(2, 600, 200, 5),
                                                                 {1, 2, {{10, 140}, {1190, 140}}},
                                                                 {1, 2, {{10, 260}, {1190, 260}}}}});
  CHECK(scene.wrong(whereMarked(result.labels, 2)) < 400);
}
