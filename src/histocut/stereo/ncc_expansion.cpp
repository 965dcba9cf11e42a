#include "histocut/stereo/ncc_expansion.hpp"

#include <algorithm>
#include <cmath>

#include "histocut/core/math.hpp"
#include "histocut/energy/sweeps.hpp"
#include "histocut/image/color_bins.hpp"
#include "histocut/stereo/disparity_map.hpp"

namespace histocut::detail::matching {
namespace {

constexpr int defaultTruncation = 2;

/// Sweeps end when one gains less than this share of the data weight for each pixel.
constexpr float tolerance = 0.0005F;

/// The largest weight is scaled to this many units of cost.
constexpr double resolution = 8192;

/// The 3×3 patches of a view. Their sums are whole numbers below 2^31.
struct Windows {
  explicit Windows(const View& view)
      : values(view.width() + 2, view.height() + 2),
        sums(view.width(), view.height()),
        inverseSpreads(view.width(), view.height()) {
    for (const Bytes& channel : view.colour) {
      const Bytes wide = padded(channel, 1);
      for (size_t i = 0; i < wide.data.size(); ++i) values.data[i] += wide.data[i];
    }
    for (int y = 0; y < view.height(); ++y) {
      for (int x = 0; x < view.width(); ++x) {
        int squares = 0;
        for (int i = 0; i < 9; ++i) {
          const int value = values(x + i % 3, y + i / 3);
          sums(x, y) += value;
          squares += value * value;
        }
        const int spread = 9 * squares - sums(x, y) * sums(x, y);
        if (spread > 0 && view.blank(x, y) == 0)
          inverseSpreads(x, y) = 1 / std::sqrt(static_cast<float>(spread));
      }
    }
  }

  Plane<int32_t> values;  ///< With a rim of one pixel.
  Plane<int32_t> sums;
  Plane<float> inverseSpreads;
};

class Correlation {
 public:
  explicit Correlation(const Pair& pair)
      : left_(pair.left), right_(pair.right), products_(left_.values.width) {}

  /// Writes weight · NCC, rounded, for the pixels of `area` at one disparity.
  void write(int disparity, const Rect& area, float weight, std::span<Cost> costs) {
    std::ranges::fill(costs, 0);
    const Rect seen = area.intersection(left_.sums.bounds().shifted(disparity, 0));
    const int count = seen.width();
    const int stride = left_.values.width;
    int32_t* const __restrict products = products_.data();
    for (int y = seen.top; y < seen.bottom; ++y) {
      const int32_t* const left = &left_.values(seen.left, y);
      const int32_t* const right = &right_.values(seen.left - disparity, y);
      for (int i = 0; i < count + 2; ++i) {
        products[i] = left[i] * right[i] + left[i + stride] * right[i + stride] +
                      left[i + 2 * stride] * right[i + 2 * stride];
      }
      const int32_t* const leftSum = &left_.sums(seen.left, y);
      const int32_t* const rightSum = &right_.sums(seen.left - disparity, y);
      const float* const leftScale = &left_.inverseSpreads(seen.left, y);
      const float* const rightScale = &right_.inverseSpreads(seen.left - disparity, y);
      Cost* const __restrict out = &costs[(y - area.top) * area.width() + seen.left - area.left];
      for (int i = 0; i < count; ++i) {
        const int covariance =
            9 * (products[i] + products[i + 1] + products[i + 2]) - leftSum[i] * rightSum[i];
        out[i] = roundTo(static_cast<float>(covariance) * leftScale[i] * rightScale[i] * weight);
      }
    }
  }

 private:
  Windows left_;
  Windows right_;
  std::vector<int32_t> products_;
};

std::vector<uint32_t> colourBins(const View& view, int bins) {
  std::vector<uint32_t> binOf(view.blank.data.size());
  const auto& [red, green, blue] = view.colour;
  for (size_t i = 0; i < binOf.size(); ++i)
    binOf[i] = colorCell(red.data[i], green.data[i], blue.data[i], bins);
  return binOf;
}

/// For each disparity of the range, the bounds of the pixels whose half-size disparity is close to it.
std::vector<Rect> areasNear(const DisparityMap& half, DisparityRange range, const Rect& bounds) {
  constexpr int reach = 2;
  constexpr int margin = 16;
  std::vector<Rect> own(range.halved().count());
  for (int y = 0; y < half.height; ++y) {
    for (int x = 0; x < half.width; ++x) {
      Rect& area = own[static_cast<int>(half(x, y)) - range.halved().min];
      area = area.hull({2 * x, 2 * y, 2 * x + 2, 2 * y + 2});
    }
  }
  std::vector<Rect> areas(range.count());
  for (int i = 0; i < std::ssize(own); ++i) {
    const int label = 2 * (range.halved().min + i) - range.min;
    for (int near = std::max(label - reach, 0);
         near <= std::min(label + reach, range.count() - 1) && !own[i].empty(); ++near)
      areas[near] = areas[near].hull(own[i].grown(margin).intersection(bounds));
  }
  return areas;
}

}  // namespace

StereoResult expandDisparities(const Pair& pair, DisparityRange range, const StereoOptions& options,
                               Progress progress) {
  const double dataWeight = options.dataWeight.value_or(8);
  const double smoothness = options.smoothness.value_or(3);
  const double histogramWeight = options.histogramWeight.value_or(1);
  const int truncation = options.truncation.value_or(defaultTruncation);
  const double scale = resolution / std::max({dataWeight, smoothness, histogramWeight, 1e-9});

  const Rect bounds = pair.left.bounds();
  std::vector<Rect> areas;
  if (bounds.area() > largePixels) {
    areas = areasNear(
        expandDisparities(shrunk(pair, 2), range.halved(), options, progress.part(0, 0.2)).disparity, range,
        bounds);
    progress = progress.part(0.2, 1);
  }

  Correlation correlation(pair);
  const DataCosts data = [&](Label label, const Rect& area, std::span<Cost> costs) {
    correlation.write(range.min + label, area, static_cast<float>(-dataWeight * scale), costs);
  };
  const PairwiseFunction linear(
      [step = roundTo(smoothness * scale), truncation](const Edge&, Label a, Label b) -> Cost {
        return step * std::min(std::abs(a - b), truncation);
      });
  const SiteGraph graph = SiteGraph::grid(pair.left.width(), pair.left.height());
  const DataCosts dataInAreas = [&](Label label, const Rect& area, std::span<Cost> costs) {
    data(label, area, costs);
    for (int y = 0, i = 0; y < area.bottom && !areas.empty(); ++y) {
      for (int x = 0; x < area.right; ++x, ++i) costs[i] = areas[label].contains(x, y) ? costs[i] : forbidden;
    }
  };
  Labelling labelling =
      cheapestLabelling(graph, linear, range.count(), dataInAreas, 3, progress.part(0, 0.05));
  if (histogramWeight > 0)
    labelling.setHistogram(colourBins(pair.left, options.bins.value_or(16)), histogramWeight * scale);
  const SweepOptions sweeps{.maxSweeps = options.maxIterations.value_or(20),
                            .tolerance = tolerance * dataWeight,
                            .scale = scale,
                            .areas = areas};
  const Convergence convergence = expandAll(labelling, range.count(), data, sweeps, progress.part(0.05, 1));

  DisparityMap disparity(pair.left.width(), pair.left.height());
  std::ranges::transform(labelling.labels(), disparity.data.begin(),
                         [&](Label label) { return static_cast<float>(range.min + label); });
  Bytes occluded = occlusionsOf(disparity, pair);
  return {std::move(disparity), std::move(occluded), range, convergence};
}

}  // namespace histocut::detail::matching
