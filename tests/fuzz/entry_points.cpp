// Every entry point of the core, called with arguments made from a fuzzer's bytes.
#include <cmath>
#include <stdexcept>

#include "histocut/core/error.hpp"
#include "histocut/core/random.hpp"
#include "histocut/editor/editor.hpp"
#include "histocut/editor/label_editor.hpp"
#include "histocut/editor/step.hpp"
#include "histocut/energy/minimize.hpp"
#include "histocut/fit/homographies.hpp"
#include "histocut/fit/planes.hpp"
#include "histocut/flow/min_cut.hpp"
#include "histocut/mask/coco_polygons.hpp"
#include "histocut/mask/coco_rle.hpp"
#include "histocut/mask/polygons.hpp"
#include "histocut/matte/matte.hpp"
#include "histocut/segment/segment.hpp"
#include "histocut/stereo/depth.hpp"
#include "histocut/stereo/stereo.hpp"
#include "histocut/views/rectify.hpp"
#include "input.hpp"

namespace histocut::fuzz {

using namespace detail;

namespace {

void expect(bool holds, const char* promise) {
  if (!holds) throw std::logic_error(promise);
}

Box box(Input& in, const Image& image) {
  return {in.number(image.width / 2.0), in.number(image.height / 2.0), 1 + in.number(image.width),
          1 + in.number(image.height)};
}

Stroke stroke(Input& in, const Image& image, int labels) {
  Stroke result{in.integer(1, labels), in.number(5), std::vector<Point>(1 + in.below(3))};
  for (Point& point : result.points) point = {in.number(image.width), in.number(image.height)};
  return result;
}

template <typename Options>
void addStrokesAndWeights(Input& in, const Image& image, int labels, Options& options) {
  for (int count = in.below(2 * labels); count > 0; --count)
    options.strokes.push_back(stroke(in, image, labels));
  in.maybe(options.smoothness, in.number(20));
  in.maybe(options.histogramWeight, in.number(4));
  in.maybe(options.dataWeight, in.number(4));
  in.maybe(options.bins, in.integer(1, 64));
  in.maybe(options.connectivity, 4);
  in.maybe(options.contrast, false);
  options.maxIterations = 1 + in.below(6);
}

void cutOut(Input& in) {
  const Image image = in.image();
  EditorOptions options;
  options.method = static_cast<CutoutMethod>(in.below(4));
  if (!in.oneIn(3)) options.box = box(in, image);
  addStrokesAndWeights(in, image, 2, options);
  const int priorSide = in.side();
  const auto prior = in.plane<uint8_t>(priorSide, in.side(), 256);
  in.maybe(options.prior, Prior(prior.view()));
  const auto marks = in.plane<uint8_t>(image.width, image.height, 3);
  in.maybe(options.marks, std::span(marks.data));
  if (!in.oneIn(2)) {
    const Mask mask = cutout(image, options).mask;
    expect(!std::isnan(evaluateEnergy(image, mask, options).total()), "an energy is a number");
    return;
  }
  in.maybe(options.mask, prior.view());
  Editor editor(image, options);
  for (int count = 1 + in.below(3); count > 0; --count) {
    const Mask before = editor.mask();
    if (in.oneIn(8)) {
      editor.select(stroke(in, image, 2).points[0]);
    } else if (in.oneIn(6)) {
      editor.paint(stroke(in, image, 3));
    } else {
      in.oneIn(4) ? editor.setBox(box(in, image)) : editor.addStroke(stroke(in, image, 3));
    }
    editor.undo();
    expect(editor.mask() == before, "undo gives back the earlier mask");
    if (!in.oneIn(3)) editor.redo();
  }
  if (in.oneIn(4)) editor.matte();
}

void editLabels(Input& in) {
  const Image image = in.image();
  LabelEditor editor(image);
  for (int count = 1 + in.below(4); count > 0; --count) {
    const Plane<uint8_t> before = editor.labels();
    switch (in.below(5)) {
      case 0:
        editor.addStroke(stroke(in, image, 4));
        break;
      case 1:
        editor.addBox({in.integer(1, 4), box(in, image)});
        break;
      case 2:
        editor.paint(stroke(in, image, 4));
        break;
      case 3:
        editor.removeLabel(in.integer(1, 4));
        break;
      default:
        editor.setName(in.integer(1, 4), std::string(1, static_cast<char>(in.byte())));
    }
    editor.undo();
    expect(editor.labels() == before, "undo gives back the earlier labels");
    editor.redo();
  }
  LabelEditorOptions reopening;
  reopening.saved = editor.save();
  expect(LabelEditor(image, reopening).labels() == editor.labels(), "saved work reopens as it was");

  // The checksum would turn damage away before the reader saw it.
  std::string step = reopening.saved->steps.back();
  for (int count = in.below(4); count > 0; --count) {
    const size_t at = in.byte() * step.size() / 256;
    step[at] = static_cast<char>('0' + in.below(66));
  }
  Plane<uint8_t> plane = editor.labels();
  for (const Step::Edit& edit : decodeStep(step, plane.bounds()).edits) edit.change.toggle(plane);
}

void fillPolygons(Input& in) {
  const Image image = in.image();
  std::vector<std::vector<Path>> shapes(in.below(3), std::vector<Path>(1 + in.below(2)));
  for (std::vector<Path>& shape : shapes) {
    for (Path& path : shape) {
      path.resize(3 + in.below(6));
      for (Point& point : path) point = {in.number(image.width), in.number(image.height)};
    }
  }
  const Mask mask = fromPolygons(shapes, image.width, image.height);
  shapes.clear();
  for (Path& path : toCocoPolygons(mask)) shapes.push_back({std::move(path)});
  expect(fromPolygons(shapes, image.width, image.height) == mask, "COCO's polygons round-trip");
}

void segmentImage(Input& in) {
  const Image image = in.image();
  SegmentOptions options;
  addStrokesAndWeights(in, image, 5, options);
  const auto marks = in.plane<uint8_t>(image.width, image.height, 1 + in.below(12));
  in.maybe(options.marks, std::span(marks.data));
  while (options.boxes.size() < 3 && in.oneIn(3)) options.boxes.push_back({in.integer(1, 5), box(in, image)});
  in.maybe(options.background, in.integer(1, 5));
  const bool hasZeros = std::ranges::count(segment(image, options).labels.data, 0) > 0;
  expect(!hasZeros || !options.boxes.empty() || options.background == 0, "every pixel has a label");
}

void convertMask(Input& in) {
  const Image image = in.image();
  Mask mask = in.plane<uint8_t>(image.width, image.height, 2);
  for (uint8_t& value : mask.data) value *= 255;
  expect(fromCocoRle(toCocoRle(mask)) == mask, "an RLE round-trips");
  toPolygons(mask, {in.number(4)});
  if (!in.oneIn(2)) {
    matte(image, {.mask = mask});
    return;
  }
  Mask trimap = in.plane<uint8_t>(image.width, image.height, 3);
  for (uint8_t& value : trimap.data) value = 255 * value / 2;
  matte(image, {.trimap = trimap});
}

void readRle(Input& in) {
  const int height = in.integer(1, 12);
  const int width = in.integer(1, 12);
  // Valid, but too slow to fuzz.
  if (std::max(width, height) == 1 << 24) return;
  if (in.oneIn(4)) {
    fromCocoRuns(height, width, in.numbers(in.below(6), 16));
    return;
  }
  CocoRle rle{height, width, {in.rest().begin(), in.rest().end()}};
  // Few strings cover their size exactly, so most start from one that does.
  if (!in.oneIn(4)) {
    const int columns = in.side();
    rle = toCocoRle(in.plane<uint8_t>(columns, in.side(), 2));
    for (int edits = in.below(3); edits > 0; --edits) {
      const size_t index = in.byte() % rle.counts.size();
      rle.counts[index] = static_cast<char>(in.byte());
    }
  }
  const Mask mask = fromCocoRle(rle);
  expect(fromCocoRle(toCocoRle(mask)) == mask, "a decoded RLE round-trips");
}

void cutGraph(Input& in) {
  const int nodes = in.side();
  const size_t edges = in.byte();
  minCut({in.numbers(nodes, 16), in.numbers(nodes, 16), in.indices(2 * edges, nodes),
          in.numbers(edges, in.number(16)), in.numbers(edges, 4)});
}

void cutGrid(Input& in) {
  GridShape grid{in.side(), in.side()};
  if (in.oneIn(2)) grid.depth = 1 + in.below(5);
  if (in.oneIn(4)) grid.connectivity = in.integer(4, 8);
  const size_t nodes = grid.nodeCount();
  const double usual = std::array{16.0, 16e4, 0.3}[in.below(3)];
  const auto source = in.numbers(nodes, usual);
  const auto sink = in.numbers(nodes, usual);
  const auto capacity = in.numbers(grid.directions() * nodes, usual);
  GridGraph graph{grid, source, sink, capacity};
  in.maybe(graph.capacity, in.number(4));
  in.maybe(graph.reverseCapacity, in.number(245));
  const Cut cut = minCut(graph, {}, 1);
  expect(cut.flow >= 0 && cut.side.size() == nodes, "a cut has a value, and a side for each node");
}

void minimizeEnergy(Input& in) {
  GridShape grid{1 + in.below(9), 1 + in.below(9), in.oneIn(2) ? 8 : 4};
  if (in.oneIn(4)) grid = {1 + in.below(5), 1 + in.below(5), std::nullopt, 1 + in.below(4)};
  const size_t sites = grid.nodeCount();
  const int labels = 1 + in.below(6);
  const bool onGrid = !in.oneIn(2);
  const size_t edgeCount = onGrid ? sites * grid.directions() : in.byte();
  const auto unary = in.numbers(sites * labels, in.number(16));
  const auto edges = in.indices(2 * edgeCount, grid.nodeCount());
  const auto weights = in.numbers(edgeCount, 4);
  const auto labelCosts = in.numbers(labels, 32);
  const auto table = in.numbers(static_cast<size_t>(labels) * labels, 2);
  const auto bins = in.indices(sites, 4);
  const auto initial = in.indices(sites, labels);
  EnergyModel model{.labelCount = labels, .unary = unary};
  if (onGrid) model.grid = grid;
  if (!onGrid) model.edges = edges;
  LabelDistance distance{static_cast<DistanceType>(in.below(3)), in.number(4)};
  in.maybe(distance.truncate, in.number(4));
  model.pairwise = distance;
  in.maybe(model.pairwise, std::span<const double>(table));
  in.maybe(model.weights, std::span(weights));
  in.maybe(model.labelCosts, std::span(labelCosts));
  in.maybe(model.histogram, HistogramTerm{bins, in.number(2)});
  MinimizeOptions options{.method =
                              in.oneIn(2) ? static_cast<MinimizeMethod>(in.below(4)) : MinimizeMethod::Auto};
  in.maybe(options.initial, std::span(initial));
  expect(std::ranges::max(minimize(model, options).labels) < labels, "labels are in range");
}

CameraOptions camera(Input& in) {
  CameraOptions options;
  for (auto* option : {&options.fx, &options.fy, &options.cx, &options.cy, &options.depthScale}) {
    in.maybe(*option, in.number(500));
  }
  return options;
}

void matchViews(Input& in) {
  const Image left = in.image();
  Image right = in.oneIn(4) ? in.image(left.width, left.height) : left;
  std::ranges::rotate(right.data, right.data.begin() + ptrdiff_t{right.channels} * in.below(left.width));
  StereoOptions options{.method = static_cast<StereoMethod>(in.below(4))};
  in.maybe(options.minDisparity, in.integer(-20, 5));
  in.maybe(options.maxDisparity, in.integer(0, 60));
  in.maybe(options.smoothness, in.number(4));
  if (options.method != StereoMethod::Sgm) options.maxIterations = 1 + in.below(2);
  auto initial = in.plane<float>(left.width, left.height, 16);
  initial.data[0] = static_cast<float>(std::min(in.number(16), 1e38));
  if (options.method == StereoMethod::Expansion) {
    in.maybe(options.dataWeight, in.number(16));
    in.maybe(options.histogramWeight, in.number(4));
    in.maybe(options.bins, in.integer(1, 32));
    in.maybe(options.truncation, in.integer(1, 8));
  } else if (options.method == StereoMethod::Slanted) {
    in.maybe(options.dataWeight, in.number(4));
    in.maybe(options.initialDisparity, std::span<const float>(initial.data));
    in.maybe(options.segmentSize, in.integer(2, 32));
    in.maybe(options.frontoParallel, true);
    in.maybe(options.colorWeight, in.number(4));
    in.maybe(options.junctionWeight, in.number(4));
  }
  const Plane<float> disparity = stereo(left, right, options).disparity;
  for (const float value : disparity.data) expect(std::isfinite(value), "disparities are finite");
  const Plane<float> depth = toDepth(disparity, {1 + in.number(500), 0.1 + in.number(1), in.number(8)});
  toPointCloud({std::span<const float>(depth.data), depth.width, depth.height}, camera(in), left);
}

/// Blotches large enough to be features. The second photo is the first, with each band of rows moved.
void matchPhotos(Input& in) {
  const int width = 20 + in.below(120);
  const int height = 20 + in.below(90);
  const int grain = 1 + in.below(6);
  const int drop = in.below(3) * in.below(8);
  const std::array shifts{in.below(16), in.below(16), in.below(16)};
  const int seed = in.byte();
  std::array<Image, 2> photos{{{{}, width, height, 1}, {{}, width, height, 1}}};
  const auto blotch = [&](int x, int y) {
    return Random(seed + 300 * (x / grain) + 90'000 * (y / grain)).below(256);
  };
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) {
      photos[0].data.push_back(blotch(x, y));
      photos[1].data.push_back(blotch(x + shifts[3 * y / height], y + drop));
    }
  }
  if (in.oneIn(4)) photos[1] = in.image();
  for (const Match& match : matchFeatures(photos[0], photos[1]))
    expect(std::isfinite(match.x1 + match.y1 + match.x2 + match.y2), "matches are finite");
  if (in.oneIn(2)) {
    stereo(photos[0], photos[1], {.method = StereoMethod::Sgm});
    return;
  }
  const RectifiedPair pair = rectify(photos[0], photos[1]);
  expect(pair.left.data.size() == pair.right.data.size(), "the rectified views have one size");
}

template <typename Options>
void addFitWeights(Input& in, Options& options) {
  in.maybe(options.noise, in.number(1));
  in.maybe(options.smoothness, in.number(4));
  in.maybe(options.outlierCost, in.number(16));
  in.maybe(options.labelCost, in.number(50));
  in.maybe(options.histogramWeight, in.number(1));
  in.maybe(options.bins, in.integer(1, 32));
  options.maxIterations = 1 + in.below(3);
}

void fitDepth(Input& in) {
  const Image color = in.image();
  const auto depth = in.plane<uint16_t>(color.width, color.height, 2 << in.below(16));
  std::vector<float> metres(depth.data.begin(), depth.data.end());
  const double scale = in.number(0.01);
  for (float& value : metres) value = static_cast<float>(std::min(value * scale, 1e38));
  DepthView view{std::span<const uint16_t>(depth.data), depth.width, depth.height};
  in.maybe(view.data, std::span<const float>(metres));
  PlaneOptions options{.camera = camera(in)};
  in.maybe(options.color, color.view());
  addFitWeights(in, options);
  const PlanesResult result = fitPlanes(view, options);
  expect(std::ranges::max(result.labels.data) <= result.planes.size(), "each label has a plane");
}

void fitMatches(Input& in) {
  const Image left = in.image();
  const Image right = in.image();
  auto matches = in.numbers(size_t{4} * in.below(60), 1 + in.number(64));
  const size_t shifted = in.byte();
  for (size_t i = 0; i < std::min(4 * shifted, matches.size()); ++i) {
    if (i % 4 >= 2) matches[i] = matches[i - 2] + (i % 8 < 4 ? 3 : -9);
  }
  HomographyOptions options;
  if (in.oneIn(2)) options = {.left = left.view(), .right = right.view()};
  addFitWeights(in, options);
  const HomographiesResult result = fitHomographies(matches, options);
  for (const uint16_t label : result.labels)
    expect(label <= result.homographies.size(), "each label has a model");
}

}  // namespace

bool callEntryPoint(std::span<const uint8_t> bytes) {
  static constexpr std::array entryPoints{
      cutOut,     editLabels, fillPolygons, segmentImage,   convertMask, readRle, cutGraph,
      matchViews, fitDepth,   fitMatches,   minimizeEnergy, matchPhotos, cutGrid};
  Input in(bytes);
  try {
    entryPoints[in.below(entryPoints.size())](in);
  } catch (const Error&) {
    return false;
  }
  return true;
}

}  // namespace histocut::fuzz
