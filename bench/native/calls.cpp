// bench_calls <folder> <width> <height>: the calls of ../lib/calls.js on one thread. It prints "name<tab>ms"
// lines.
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <functional>
#include <string>

#include "histocut/editor/editor.hpp"
#include "histocut/energy/minimize.hpp"
#include "histocut/fit/planes.hpp"
#include "histocut/flow/min_cut.hpp"
#include "histocut/mask/coco_rle.hpp"
#include "histocut/mask/polygons.hpp"
#include "histocut/matte/matte.hpp"
#include "histocut/segment/segment.hpp"
#include "histocut/stereo/stereo.hpp"
#include "stopwatch.hpp"

using namespace histocut;
using namespace histocut::detail;

namespace {

template <typename T>
std::vector<T> readFile(const std::filesystem::path& path) {
  std::vector<T> values(std::filesystem::file_size(path) / sizeof(T));
  std::ifstream(path, std::ios::binary)
      .read(reinterpret_cast<char*>(values.data()), static_cast<std::streamsize>(values.size() * sizeof(T)));
  return values;
}

void report(const char* name, const std::function<void()>& call) {
  double best = HUGE_VAL;
  for (double spent = 0; spent < 500;) {
    const double time = bench::milliseconds(call);
    best = std::min(best, time);
    spent += time;
  }
  std::printf("%s\t%f\n", name, best);
}

void timeCutouts(const Image& image, const MaskView& mask) {
  const double width = image.width;
  const double height = image.height;
  const auto at = [&](double x, double y) { return Point{x * width, y * height}; };
  const Box box{0.2 * width, 0.15 * height, 0.6 * width, 0.7 * height};
  const std::vector<Stroke> strokes{
      {2, height / 100, {at(0.5, 0.5)}},
      {1, height / 100, {at(0.05, 0.95), at(0.05, 0.05), at(0.95, 0.05), at(0.95, 0.95)}}};
  using enum CutoutMethod;
  for (const auto& [name, method] :
       {std::pair{"cutout, box", Auto}, {"onecut", OneCut}, {"grabcut", GrabCut}, {"ftr", Ftr}}) {
    report(name, [&] { cutout(image, {.box = box, .method = method, .threads = 1}); });
  }
  report("cutout, strokes", [&] { cutout(image, {.strokes = strokes, .threads = 1}); });
  Editor editor(image, {{.box = box, .threads = 1}});
  const Point click{std::floor(width / 2), std::floor(0.3 * height)};
  const Stroke stroke{
      editor.mask()(static_cast<int>(click.x), static_cast<int>(click.y)) != 0 ? 1 : 2, 4, {click}};
  report("addStroke, undo", [&] {
    editor.addStroke(stroke);
    editor.undo();
  });
  report("segment", [&] { segment(image, {.strokes = strokes, .threads = 1}); });
  report("matte", [&] { matte(image, {.mask = mask, .threads = 1}); });
  report("toCocoRle", [&] { toCocoRle(mask); });
  report("toPolygons", [&] { toPolygons(mask, {.tolerance = 1}); });
}

void timeSolvers(const Image& image) {
  const uint32_t width = image.width;
  const uint32_t count = width * image.height;
  std::vector<double> source;
  std::vector<double> unary;
  std::vector<uint32_t> edges;
  for (uint32_t i = 0; i < count; ++i) {
    source.push_back(image.data[4 * i]);
    for (int label = 0; label < 8; ++label) unary.push_back(std::abs(source.back() - 32 * label - 16));
    if ((i + 1) % width != 0) edges.insert(edges.end(), {i, i + 1});
    if (i + width < count) edges.insert(edges.end(), {i, i + width});
  }
  const std::vector<double> sink(count, 128);
  const std::vector<double> capacity(edges.size() / 2, 100);
  report("minCut", [&] { minCut({source, sink, edges, capacity}, {}, 1); });
  report("minimize", [&] {
    minimize({.labelCount = 8,
              .unary = unary,
              .grid = GridShape{image.width, image.height},
              .pairwise = LabelDistance{.weight = 40}});
  });
}

}  // namespace

int main(int count, char** arguments) {
  if (count != 4) return 2;
  const std::filesystem::path folder = arguments[1];
  const int width = std::stoi(arguments[2]);
  const int height = std::stoi(arguments[3]);
  const Image left{readFile<uint8_t>(folder / "left"), width, height};
  const Image right{readFile<uint8_t>(folder / "right"), width, height};
  const auto mask = readFile<uint8_t>(folder / "mask");
  const auto depth = readFile<uint16_t>(folder / "depth");

  timeCutouts(left, {mask, width, height});
  using enum StereoMethod;
  for (const auto& [name, method] : {std::pair{"stereo, auto", Auto},
                                     {"stereo, slanted", Slanted},
                                     {"stereo, sgm", Sgm},
                                     {"stereo, expansion", Expansion}}) {
    report(name, [&] {
      stereo(left, right, {.method = method, .minDisparity = 0, .maxDisparity = width / 16, .threads = 1});
    });
  }
  report("fitPlanes", [&] { fitPlanes({std::span<const uint16_t>(depth), width, height}); });
  timeSolvers(left);
}
