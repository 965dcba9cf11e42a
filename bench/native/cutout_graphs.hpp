#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <filesystem>
#include <fstream>
#include <numbers>
#include <string>
#include <vector>

#include "histocut/flow/grid_flow.hpp"
#include "histocut/io/image_file.hpp"

/// The benchmark graphs: three energies on photos of the GrabCut set, with weights × 100 and rounded.
/// They are built from the formulas, with none of the library's code.
namespace bench {

using histocut::gridSteps;
using histocut::Plane;
using histocut::detail::GridFlow;

struct CutoutGraph {
  Plane<int32_t> terminals;  ///< Marked pixels are GridFlow::fixedSource or fixedSink.
  std::array<Plane<int32_t>, 4> edges;
  Plane<uint32_t> hubs;
  int hubCount = 0;
  int32_t hubLink = 0;

  /// Pixels come first, row by row, then hubs.
  int nodeCount() const { return static_cast<int>(terminals.data.size()) + hubCount; }

  /// Calls visit(p, q, capacity) for each undirected edge, hub links included.
  template <typename Visit>
  void forEachEdge(Visit visit) const {
    const int width = terminals.width;
    for (int y = 0; y < terminals.height; ++y) {
      for (int x = 0; x < width; ++x) {
        for (int d = 0; d < 4; ++d) {
          const auto [dx, dy] = gridSteps[d];
          if (!terminals.bounds().contains(x + dx, y + dy)) continue;
          visit(y * width + x, (y + dy) * width + x + dx, edges[d](x, y));
        }
        if (hubCount > 0)
          visit(y * width + x, nodeCount() - hubCount + static_cast<int>(hubs(x, y)), hubLink);
      }
    }
  }
};

enum class Family { OneCutBox, OneCutScribbles, GrabCutStep };
inline constexpr std::array<const char*, 3> familyNames{"OneCut, box", "OneCut, scribbles", "GrabCut step"};

inline int32_t scaled(double weight) {
  return static_cast<int32_t>(std::lround(100 * weight));
}

inline std::array<Plane<int32_t>, 4> contrastEdges(const histocut::ImageView& image, double smoothness) {
  const auto forEachPair = [&](auto visit) {
    for (int d = 0; d < 4; ++d) {
      const auto [dx, dy] = gridSteps[d];
      for (int y = 0; y + dy < image.height; ++y) {
        for (int x = std::max(0, -dx); x < image.width - std::max(0, dx); ++x) {
          double square = 0;
          for (int c = 0; c < 3; ++c)
            square += std::pow(image.pixel(x, y)[c] - image.pixel(x + dx, y + dy)[c], 2);
          visit(d, x, y, square);
        }
      }
    }
  };
  double sum = 0;
  double pairs = 0;
  forEachPair([&](int, int, int, double square) {
    sum += square;
    ++pairs;
  });
  std::array<Plane<int32_t>, 4> edges;
  edges.fill(Plane<int32_t>(image.width, image.height));
  forEachPair([&](int d, int x, int y, double square) {
    edges[d](x, y) =
        scaled(smoothness * std::exp(-square * pairs / (2 * sum)) / (d < 2 ? 1 : std::numbers::sqrt2));
  });
  return edges;
}

/// Numbers the non-empty bins from 0, and returns how many there are.
inline int numberBins(const histocut::ImageView& image, int perChannel, Plane<uint32_t>& bins) {
  std::vector<int> number(perChannel * perChannel * perChannel, -1);
  int count = 0;
  bins = Plane<uint32_t>(image.width, image.height);
  for (size_t i = 0; i < bins.data.size(); ++i) {
    int cell = 0;
    for (int c = 0; c < 3; ++c) cell = cell * perChannel + image.data[3 * i + c] * perChannel / 256;
    if (number[cell] < 0) number[cell] = count++;
    bins.data[i] = number[cell];
  }
  return count;
}

inline CutoutGraph buildGraph(const std::filesystem::path& folder, Family family) {
  const auto photo = folder / (std::filesystem::exists(folder / "image.png") ? "image.png" : "image.jpg");
  const histocut::Image image = histocut::readImage(photo, 3);
  CutoutGraph graph;
  graph.edges = contrastEdges(image, family == Family::GrabCutStep ? 50 : 9);
  graph.terminals = Plane<int32_t>(image.width, image.height, GridFlow::fixedSink);
  const int binCount = numberBins(image, family == Family::GrabCutStep ? 16 : 32, graph.hubs);
  if (family != Family::GrabCutStep) graph.hubCount = binCount;

  if (family == Family::OneCutScribbles) {
    const histocut::Image marks = histocut::readImage(folder / "scribbles2.png", 1);
    constexpr std::array<int32_t, 3> terminalOfMark{0, GridFlow::fixedSink, GridFlow::fixedSource};
    std::ranges::transform(marks.data, graph.terminals.data.begin(),
                           [&](uint8_t m) { return terminalOfMark[m]; });
    graph.hubLink = scaled(2 * std::numbers::ln2);
    return graph;
  }

  histocut::Rect box;
  std::ifstream(folder / "box.txt") >> box.left >> box.top >> box.right >> box.bottom;
  box = histocut::Rect{box.left, box.top, box.left + box.right, box.top + box.bottom}.intersection(
      graph.hubs.bounds());
  std::vector<double> inside(binCount);
  std::vector<double> outside(binCount);
  for (int y = 0; y < image.height; ++y) {
    for (int x = 0; x < image.width; ++x) ++(box.contains(x, y) ? inside : outside)[graph.hubs(x, y)];
  }
  const auto area = static_cast<double>(box.area());
  if (family == Family::OneCutBox) {
    double overlap = 0;
    for (int bin = 0; bin < binCount; ++bin) overlap += std::min(inside[bin], outside[bin]);
    graph.hubLink = scaled(0.9 * area / std::max(overlap, 1.0));
    graph.terminals.fill(box, scaled(1));
    return graph;
  }
  const double rest = static_cast<double>(graph.hubs.data.size()) - area;
  for (int y = box.top; y < box.bottom; ++y) {
    for (int x = box.left; x < box.right; ++x) {
      const uint32_t bin = graph.hubs(x, y);
      graph.terminals(x, y) =
          scaled(std::log(std::max(inside[bin] / area, 1e-6) / std::max(outside[bin] / rest, 1e-6)));
    }
  }
  return graph;
}

/// Every fifth case of the GrabCut set in name order, starting from `first`.
inline std::vector<std::filesystem::path> graphCases(const std::filesystem::path& data, size_t first = 0) {
  std::vector<std::filesystem::path> all(std::filesystem::directory_iterator(data / "cutout/grabcut"), {});
  std::ranges::sort(all);
  std::vector<std::filesystem::path> cases;
  for (size_t i = first; i < all.size(); i += 5) cases.push_back(all[i]);
  return cases;
}

}  // namespace bench
