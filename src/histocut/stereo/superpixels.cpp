#include "histocut/stereo/superpixels.hpp"

#include <algorithm>
#include <functional>

#include "histocut/core/math.hpp"
#include "histocut/core/simd_lanes.hpp"
#include "histocut/stereo/patches.hpp"

namespace histocut::detail::matching {
namespace {

using simd::F32x4;
using simd::I32x4;

constexpr int colourRounds = 2;
constexpr int planeRounds = 2;

/// What a distance of one side costs, and a disparity off the plane, in squared levels of colour.
constexpr float compactness = 1000;
constexpr float offPlaneCost = 12000;
constexpr float planeTolerance = 3;

struct Cluster {
  float x = 0;
  float y = 0;
  std::array<float, 3> colour{};
  DisparityPlane plane;
  float planeWeight = 0;
};

class Clustering {
 public:
  Clustering(const View& view, const DisparityMap& disparity, int side)
      : view_(view),
        disparity_(disparity),
        side_(side),
        index_(view.width(), view.height()),
        distance_(view.width(), view.height()) {
    const int columns = divideUp(view.width(), side);
    const int rows = divideUp(view.height(), side);
    clusters_.resize(static_cast<size_t>(columns) * rows);
    for (int y = 0; y < view.height(); ++y) {
      for (int x = 0; x < view.width(); ++x) index_(x, y) = y / side * columns + x / side;
    }
  }

  const Plane<int32_t>& index() const { return index_; }

  void moveCentres() {
    std::vector<std::array<int64_t, 6>> sums(clusters_.size());
    for (int y = 0; y < index_.height; ++y) {
      const int32_t* const index = index_.row(y);
      const std::array colour{view_.colour[0].row(y), view_.colour[1].row(y), view_.colour[2].row(y)};
      for (int x = 0; x < index_.width; ++x) {
        std::array<int64_t, 6>& sum = sums[index[x]];
        for (int channel = 0; channel < 3; ++channel) sum[channel] += colour[channel][x];
        sum[3] += x;
        sum[4] += y;
        sum[5] += 1;
      }
    }
    for (size_t i = 0; i < clusters_.size(); ++i) {
      if (sums[i][5] == 0) continue;
      const auto mean = [&](int k) {
        return static_cast<float>(sums[i][k]) / static_cast<float>(sums[i][5]);
      };
      clusters_[i] = {mean(3), mean(4), {mean(0), mean(1), mean(2)}, {}};
    }
  }

  void fitPlanes(int round, Team& team) {
    const std::vector<Samples> samples =
        samplesBySegment(index_, static_cast<int>(clusters_.size()), disparity_);
    team.forEachRow(4 * side_ * side_, static_cast<int>(clusters_.size()), [&](int i) {
      Random random((colourRounds + planeRounds) * i + round);
      // With no plane, every known disparity is off it.
      clusters_[i].plane = samples[i].size() > 0 ? samples[i].fitRobustly(planeTolerance, false, random)
                                                 : DisparityPlane{0, 0, 1e9F};
      clusters_[i].planeWeight = offPlaneCost / (planeTolerance * planeTolerance);
    });
  }

  void assignPixels(Team& team) {
    // Every band looks at every cluster, so there are few.
    const int rows = divideUp(index_.height, 2 * team.size());
    team.forEach(divideUp(index_.height, rows), [&](int task, int) {
      const Rect band = index_.bounds().intersection({0, task * rows, index_.width, (task + 1) * rows});
      distance_.fill(band, std::numeric_limits<float>::infinity());
      for (size_t i = 0; i < clusters_.size(); ++i) claim(static_cast<int>(i), band);
    });
  }

 private:
  void claim(int label, const Rect& band) {
    const Cluster cluster = clusters_[label];
    const int centreX = roundTo(cluster.x);
    const int centreY = roundTo(cluster.y);
    const Rect window = Rect{centreX, centreY, centreX, centreY}.grown(side_).intersection(band);
    if (window.empty() || index_.width < 4) return;
    const float spatial = compactness / static_cast<float>(side_ * side_);
    const F32x4 farthest = F32x4{} + planeTolerance * planeTolerance;
    const auto square = [](auto value) { return value * value; };
    for (int y = window.top; y < window.bottom; ++y) {
      const float rowCost = spatial * square(static_cast<float>(y) - cluster.y);
      const float rowDisparity = cluster.plane.at(0, static_cast<float>(y));
      const std::array colour{view_.colour[0].row(y), view_.colour[1].row(y), view_.colour[2].row(y)};
      const float* const disparity = disparity_.row(y);
      float* const distance = distance_.row(y);
      int32_t* const index = index_.row(y);
      for (int start = window.left, last = index_.width - 4; start < window.right; start += 4) {
        const int x = std::min(start, last);
        const F32x4 columns = F32x4{0, 1, 2, 3} + static_cast<float>(x);
        const F32x4 offPlane =
            square(simd::load<F32x4>(disparity + x) - (cluster.plane.a * columns + rowDisparity));
        // An unknown disparity fails the comparison, and costs nothing.
        F32x4 cost = rowCost + spatial * square(columns - cluster.x) +
                     cluster.planeWeight * (offPlane >= 0 ? simd::min(offPlane, farthest) : F32x4{});
        for (int channel = 0; channel < 3; ++channel) {
          cost += square(simd::loadBytesAsFloats(colour[channel] + x) - cluster.colour[channel]);
        }
        const auto least = simd::load<F32x4>(distance + x);
        simd::store(index + x, cost < least ? I32x4{} + label : simd::load<I32x4>(index + x));
        simd::store(distance + x, simd::min(least, cost));
      }
    }
  }

  const View& view_;
  const DisparityMap& disparity_;
  int side_;
  std::vector<Cluster> clusters_;
  Plane<int32_t> index_;
  Plane<float> distance_;
};

/// Makes a segment of each large piece of a cluster. A small piece joins the segment left of or above its
/// first pixel, whichever is closer in colour.
Superpixels connect(const Plane<int32_t>& clusters, const View& view, int side) {
  auto [index, sizes] = findPatches(clusters, std::equal_to<>());
  std::vector<int32_t> segmentOf(sizes.size(), -1);
  int count = 0;
  for (int y = 0; y < index.height; ++y) {
    for (int x = 0; x < index.width; ++x) {
      int32_t& segment = segmentOf[index(x, y)];
      if (segment < 0 && (8 * sizes[index(x, y)] >= side * side || x + y == 0)) segment = count++;
      if (segment < 0) {
        const auto gap = [&](int u, int v) {
          int sum = 0;
          for (const Bytes& channel : view.colour) sum += std::abs(channel(u, v) - channel(x, y));
          return sum;
        };
        segment = y == 0 || (x > 0 && gap(x - 1, y) <= gap(x, y - 1)) ? index(x - 1, y) : index(x, y - 1);
      }
      index(x, y) = segment;
    }
  }
  return {std::move(index), count, side};
}

}  // namespace

std::vector<Samples> samplesBySegment(const Plane<int32_t>& segments, int count,
                                      const DisparityMap& disparity) {
  std::vector<Samples> samples(count);
  for (int y = 0; y < segments.height; ++y) {
    for (int x = 0; x < segments.width; ++x) {
      if (isKnown(disparity(x, y))) samples[segments(x, y)].add(x, y, disparity(x, y));
    }
  }
  return samples;
}

int usualSegmentSide(const Rect& bounds) {
  return std::max(8, roundTo(std::sqrt(static_cast<double>(bounds.area()) / 2000)));
}

Superpixels findSuperpixels(const View& view, const DisparityMap& disparity, int side, Team& team,
                            Progress progress) {
  Clustering clustering(view, disparity, side);

  for (int round = 0; round < colourRounds + planeRounds; ++round) {
    clustering.moveCentres();
    if (round >= colourRounds) clustering.fitPlanes(round, team);
    clustering.assignPixels(team);
    progress.report((round + 1.0) / (colourRounds + planeRounds));
  }
  return connect(clustering.index(), view, side);
}

}  // namespace histocut::detail::matching
