// The wasm compiles this file for size.
#include "histocut/fit/pixel_homographies.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "histocut/core/math.hpp"
#include "histocut/energy/sweeps.hpp"
#include "histocut/fit/weights.hpp"
#include "histocut/image/color_bins.hpp"
#include "histocut/image/contrast.hpp"
#include "histocut/image/distance.hpp"
#include "histocut/image/pyramid.hpp"

namespace histocut::detail {
namespace {

constexpr int64_t workingPixels = 200'000;

/// Costs are in nats. A pixel's is its colour difference in units of `colorNoise`, up to `mostCost`.
constexpr float colorNoise = 8;
constexpr float mostCost = 3;
constexpr float outlierCost = 1.5;
constexpr double smoothness = 4;

using Color = std::array<float, 3>;

/// A view at the working size.
struct View {
  int level;
  Pixels pixels;

  explicit View(const ImageView& image) : level(levelWithin(image.bounds(), workingPixels)) {
    Team alone(1);
    pixels = Pyramid(image, alone).read({level, atLevel(image.bounds(), level)});
  }

  Homography fromImage() const {
    const double scale = 1.0 / (1 << level);
    return {{scale, 0, (scale - 1) / 2, 0, scale, (scale - 1) / 2, 0, 0, 1}};
  }
  Homography toImage() const {
    const double scale = 1 << level;
    return {{scale, 0, (scale - 1) / 2, 0, scale, (scale - 1) / 2, 0, 0, 1}};
  }

  /// Bilinear. Nothing outside the view, or where it is transparent.
  std::optional<Color> at(const Vector3& point) const {
    if (!(point.z > 0)) return std::nullopt;
    const auto x = static_cast<float>(point.x / point.z);
    const auto y = static_cast<float>(point.y / point.z);
    if (!(x >= -0.5F && y >= -0.5F && x < pixels.width - 0.5F && y < pixels.height - 0.5F))
      return std::nullopt;
    const int left = static_cast<int>(x);
    const int top = static_cast<int>(y);
    const int right = std::min(left + 1, pixels.width - 1);
    const int bottom = std::min(top + 1, pixels.height - 1);
    if (pixels(left, top) == transparent) return std::nullopt;
    Color color;
    for (int c = 0; c < 3; ++c) {
      const auto along = [&](int row) {
        const int32_t start = channelOf(pixels(left, row), c);
        return start + (x - left) * (channelOf(pixels(right, row), c) - start);
      };
      color[c] = along(top) + (y - top) * (along(bottom) - along(top));
    }
    return color;
  }
};

/// One homography between the working views.
struct Warp {
  Homography map;
  std::vector<Site> anchors;  ///< The pixels of its matches.
  Color gain{1, 1, 1};        ///< From the right view's exposure to the left's.
};

/// Measured around the matches, which are known to show the same things.
Color measureGain(const View& left, const View& right, const Warp& warp) {
  Color leftSum{1, 1, 1};
  Color rightSum{1, 1, 1};
  for (const Site anchor : warp.anchors) {
    const Rect patch = Rect{0, 0, 1, 1}
                           .shifted(anchor % left.pixels.width, anchor / left.pixels.width)
                           .grown(2)
                           .intersection(left.pixels.bounds());
    for (int y = patch.top; y < patch.bottom; ++y) {
      for (int x = patch.left; x < patch.right; ++x) {
        const std::optional<Color> seen = right.at(warp.map.map(x, y));
        for (int c = 0; seen && c < 3; ++c) {
          leftSum[c] += channelOf(left.pixels(x, y), c);
          rightSum[c] += (*seen)[c];
        }
      }
    }
  }
  return {leftSum[0] / rightSum[0], leftSum[1] / rightSum[1], leftSum[2] / rightSum[2]};
}

std::vector<Warp> findWarps(const View& left, const View& right, const LabelledMatches& fit) {
  std::vector<Warp> warps;
  for (const Homography& homography : fit.homographies) {
    warps.push_back({right.fromImage().after(homography).after(left.toImage()), {}});
  }
  for (size_t i = 0; i < fit.matches.size(); ++i) {
    const Vector3 point = left.fromImage().map(fit.matches[i].x1, fit.matches[i].y1);
    if (fit.labels[i] == 0 || !left.at(point)) continue;
    warps[fit.labels[i] - 1].anchors.push_back(std::max(0, roundTo(point.y)) * left.pixels.width +
                                               std::max(0, roundTo(point.x)));
  }
  for (Warp& warp : warps) warp.gain = measureGain(left, right, warp);
  return warps;
}

/// A cost for lying far from a warp's matches. Sky and shadow agree with any warp, and would go to any.
Plane<float> remoteness(const View& left, const Warp& warp) {
  Mask anchors(left.pixels.width, left.pixels.height);
  for (const Site anchor : warp.anchors) anchors.data[anchor] = 255;
  Plane<float> costs = signedDistance(anchors);
  const float near = 0.08F * std::max(anchors.width, anchors.height);
  for (float& value : costs.data) value = std::clamp(value / near - 1, 0.0F, 1.0F);
  return costs;
}

/// A byte a pixel, in steps of 4 integer costs, so that many homographies still take little memory.
Plane<uint8_t> disagreement(const View& left, const View& right, const Warp& warp) {
  const Plane<float> remote = remoteness(left, warp);
  Plane<uint8_t> costs(left.pixels.width, left.pixels.height);
  for (int y = 0; y < costs.height; ++y) {
    for (int x = 0; x < costs.width; ++x) {
      const uint32_t pixel = left.pixels(x, y);
      const std::optional<Color> seen = pixel == transparent ? std::nullopt : right.at(warp.map.map(x, y));
      float difference = 0;
      for (int c = 0; seen && c < 3; ++c)
        difference += std::abs(channelOf(pixel, c) - warp.gain[c] * (*seen)[c]);
      const float cost = seen ? std::min(difference / (3 * colorNoise) + remote(x, y), mostCost) : mostCost;
      costs(x, y) = static_cast<uint8_t>(cost * (costScale / 4));
    }
  }
  return costs;
}

/// For the edges of a 4-connected grid: lower across a colour edge, where planes tend to end.
std::vector<Cost> contrastWeights(const Pixels& pixels) {
  const double mean = meanSquaredDifference(pixels, 4) + 1;
  std::vector<Cost> weights;
  std::vector<float> squares(pixels.width);
  for (int direction = 0; direction < 2; ++direction) {
    for (int y = 0; y < pixels.height; ++y) {
      squaredDifferences(pixels, y, direction, squares.data());
      for (const float square : squares) {
        weights.push_back(
            roundTo(smoothness * costScale * (0.4 + 0.6 * mean / (mean + std::max(square, 0.0F)))));
      }
    }
  }
  return weights;
}

}  // namespace

Plane<uint16_t> labelPixels(const ImageView& left, const ImageView& right, const LabelledMatches& fit,
                            double histogramWeight, int bins, Progress progress) {
  Plane<uint16_t> labels(left.width, left.height);
  if (fit.homographies.empty()) return labels;
  const View first(left);
  const View second(right);
  const std::vector<Warp> warps = findWarps(first, second, fit);
  std::vector<Plane<uint8_t>> planes;
  for (const Warp& warp : warps) {
    planes.push_back(disagreement(first, second, warp));
    progress.report(0.2 * planes.size() / warps.size());
  }

  const SiteGraph graph = SiteGraph::grid(first.pixels.width, first.pixels.height);
  const std::vector<Cost> weights = contrastWeights(first.pixels);
  const PairwiseFunction potts([weight = weights.data()](const Edge& edge, Label a, Label b) {
    return (a != b) * weight[edge.index];
  });
  const DataCosts data = [&](Label label, const Rect& area, std::span<Cost> costs) {
    graph.forEachSiteIn(area, [&](Site site, int i) {
      costs[i] = label == 0 ? static_cast<Cost>(outlierCost * costScale) : 4 * planes[label - 1].data[site];
    });
    if (label == 0) return;
    // A match outweighs its pixel's four edges, and settles a blank wall that several homographies agree on.
    for (const Site anchor : warps[label - 1].anchors) {
      const int x = anchor % graph.width();
      const int y = anchor / graph.width();
      if (area.contains(x, y))
        costs[(y - area.top) * area.width() + x - area.left] = static_cast<Cost>(-3 * smoothness * costScale);
    }
  };
  const int labelCount = static_cast<int>(warps.size()) + 1;
  Labelling labelling = cheapestLabelling(graph, potts, labelCount, data, 5, progress.part(0.2, 0.3));
  labelling.setHistogram(ColorBins(first.pixels, bins).ofPixel.data, histogramWeight * costScale);
  expandAll(labelling, labelCount, data, {.maxSweeps = 3, .tolerance = 0.005, .scale = costScale},
            progress.part(0.3, 1));

  for (int y = 0; y < labels.height; ++y) {
    const Label* const row = labelling.labels().data() + (y >> first.level) * graph.width();
    for (int x = 0; x < labels.width; ++x) labels(x, y) = static_cast<uint16_t>(row[x >> first.level]);
  }
  return labels;
}

}  // namespace histocut::detail
