// Runs a function natively, for native.test.js to compare with the wasm.
//   native_calls <name> <width> <height> < two RGBA views, 16-bit depth, a mask > the result's bytes
#include <cstdio>
#include <functional>
#include <map>
#include <string>

#include "histocut/cutout/cutout.hpp"
#include "histocut/editor/label_editor.hpp"
#include "histocut/energy/minimize.hpp"
#include "histocut/fit/homographies.hpp"
#include "histocut/fit/planes.hpp"
#include "histocut/flow/min_cut.hpp"
#include "histocut/mask/coco_polygons.hpp"
#include "histocut/mask/coco_rle.hpp"
#include "histocut/stereo/depth.hpp"
#include "histocut/stereo/stereo.hpp"

using namespace histocut;

namespace {

template <typename T>
std::vector<T> read(size_t count) {
  std::vector<T> values(count);
  if (std::fread(values.data(), sizeof(T), count, stdin) != count) throw std::runtime_error("short input");
  return values;
}

void write(const auto&... arrays) {
  (std::fwrite(arrays.data(), sizeof arrays[0], arrays.size(), stdout), ...);
}

struct Inputs {
  Image left;
  Image right;
  Plane<uint16_t> depth;
  Mask mask;

  /// The first `count` bytes of the left view, over 7, so that their sums are not exact.
  std::vector<double> numbers(size_t count) const {
    std::vector<double> values(left.data.begin(), left.data.begin() + static_cast<ptrdiff_t>(count));
    for (double& value : values) value /= 7;
    return values;
  }
  DepthView depthView() const { return {std::span<const uint16_t>(depth.data), depth.width, depth.height}; }
};

const Box box{10, 10, 90, 70};

void editLabels(const Inputs& in) {
  LabelEditor editor(in.left);
  editor.addBox({1, box});
  editor.addStroke({2, 3, {{120, 60}}});
  editor.addStroke({0, 3, {{55, 45}}});
  for (const std::string& step : editor.save().steps) write(step);
}

void traceAndFill(const Inputs& in) {
  std::vector<std::vector<Path>> shapes;
  for (Path& path : toCocoPolygons(in.mask, {1.5})) {
    write(path);
    shapes.push_back({std::move(path)});
  }
  write(fromPolygons(shapes, in.mask.width, in.mask.height).data);
}

void cutGraphs(const Inputs& in) {
  const std::vector<double> numbers = in.numbers(6000);
  const auto part = [&](size_t first, size_t count) { return std::span(numbers).subspan(first, count); };
  std::vector<uint32_t> edges(8000);
  for (size_t i = 0; i < edges.size(); ++i) edges[i] = i * i % 997;
  const Cut list = minCut(CutGraph{part(0, 1000), part(1001, 1000), edges, part(2000, 4000)});
  const Cut grid = minCut(GridGraph{{40, 25}, part(0, 1000), part(1001, 1000), part(2000, 2000)});
  write(list.side, grid.side, std::array{list.flow, grid.flow});
}

void minimizeEnergies(const Inputs& in) {
  const std::vector<double> unary = in.numbers(5000);
  for (const auto method : {MinimizeMethod::Expansion, MinimizeMethod::Swap, MinimizeMethod::Exact}) {
    const MinimizeResult result = minimize({.labelCount = 5,
                                            .unary = unary,
                                            .grid = GridShape{40, 25},
                                            .pairwise = LabelDistance{DistanceType::Linear, 1.1}},
                                           {.method = method});
    write(result.labels, result.trace);
  }
}

void matchViews(const Inputs& in) {
  using enum StereoMethod;
  for (const auto method : {Auto, Sgm, Expansion, Slanted}) {
    const StereoResult result =
        stereo(in.left, in.right, {.method = method, .minDisparity = 0, .maxDisparity = 12});
    write(result.disparity.data, toDepth(result.disparity, {100, 0.3}).data);
  }
}

void fitDepth(const Inputs& in) {
  const PlanesResult result = fitPlanes(in.depthView(), {.color = in.left.view()});
  write(result.labels.data, result.trace, toPointCloud(in.depthView(), {}).positions);
}

void fitMatches(const Inputs& in) {
  std::vector<double> matches = in.numbers(400);
  for (size_t i = 0; i < matches.size(); ++i) {
    matches[i] =
        i % 4 < 2 ? static_cast<double>(i * i % 113) : matches[i - 2] + (i < 200 ? 5 : -9) + matches[i] / 64;
  }
  const HomographiesResult result = fitHomographies(matches);
  write(result.labels, result.trace);
}

const std::map<std::string, std::function<void(const Inputs&)>> calls{
    {"evaluateEnergy",
     [](const Inputs& in) { write(std::array{evaluateEnergy(in.left, in.mask, {.box = box}).total()}); }},
    {"segment",
     [](const Inputs& in) {
       SegmentOptions options;
       options.boxes = {{1, {30, 22, 100, 76}}, {2, {60, 30, 90, 70}}};
       const SegmentResult result = segment(in.left, options);
       write(result.labels.data, result.trace);
     }},
    {"createLabelEditor", editLabels},
    {"toCocoRle", [](const Inputs& in) { write(toCocoRle(in.mask).counts); }},
    {"polygons", traceAndFill},
    {"minCut", cutGraphs},
    {"minimize", minimizeEnergies},
    {"stereo", matchViews},
    {"fitPlanes", fitDepth},
    {"fitHomographies", fitMatches},
};

}  // namespace

int main(int argumentCount, char** arguments) try {
  const std::vector<std::string> words(arguments, arguments + argumentCount);
  const int width = std::stoi(words.at(2));
  const int height = std::stoi(words.at(3));
  const size_t pixels = static_cast<size_t>(width) * height;
  Inputs in{{read<uint8_t>(4 * pixels), width, height, 4},
            {read<uint8_t>(4 * pixels), width, height, 4},
            {width, height},
            {width, height}};
  in.depth.data = read<uint16_t>(pixels);
  in.mask.data = read<uint8_t>(pixels);
  calls.at(words.at(1))(in);
  return 0;
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 1;
}
