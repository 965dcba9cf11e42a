// The wasm compiles this file for size.
#include "histocut/stereo/segment_graph.hpp"

#include <algorithm>

namespace histocut::detail::matching {

SegmentGraph::SegmentGraph(const Superpixels& superpixels, const View& view, const DisparityMap& disparity)
    : segments(superpixels.count) {
  const Plane<int32_t>& index = superpixels.index;
  for (int y = 0; y < index.height; ++y) {
    for (int x = 0; x < index.width; ++x) {
      Segment& segment = segments[index(x, y)];
      segment.shape.add(x, y);
      if (isKnown(disparity(x, y))) segment.samples.add(x, y, disparity(x, y));
    }
  }
  findBoundaries(index, disparity);
  findJunctions(index);
  compareColours(index, view);
}

/// Adds the boundary if it is new.
int SegmentGraph::boundaryBetween(int first, int second) {
  const std::array pair{std::min(first, second), std::max(first, second)};
  for (const int boundary : segments[first].boundaries) {
    if (boundaries[boundary].segments == pair) return boundary;
  }
  const auto added = static_cast<int>(boundaries.size());
  boundaries.push_back({pair});
  for (const int segment : pair) segments[segment].boundaries.push_back(added);
  return added;
}

void SegmentGraph::findBoundaries(const Plane<int32_t>& index, const DisparityMap& disparity) {
  const auto visit = [&](int x, int y, int u, int v) {
    Boundary& boundary = boundaries[boundaryBetween(index(x, y), index(u, v))];
    boundary.shape.add((x + u) / 2.0, (y + v) / 2.0);
    if (isKnown(disparity(x, y))) boundary.band.add(x, y, disparity(x, y));
    if (isKnown(disparity(u, v))) boundary.band.add(u, v, disparity(u, v));
  };
  for (int y = 0; y < index.height; ++y) {
    for (int x = 0; x < index.width; ++x) {
      if (x > 0 && index(x - 1, y) != index(x, y)) visit(x - 1, y, x, y);
      if (y > 0 && index(x, y - 1) != index(x, y)) visit(x, y - 1, x, y);
    }
  }
}

void SegmentGraph::findJunctions(const Plane<int32_t>& index) {
  for (int y = 1; y < index.height; ++y) {
    for (int x = 1; x < index.width; ++x) {
      const std::array around{index(x - 1, y - 1), index(x, y - 1), index(x, y), index(x - 1, y)};
      // Equal diagonals mean one segment, two, or a pinch that is no junction.
      if (around[0] == around[2] || around[1] == around[3]) continue;
      int changes = 0;
      for (int i = 0; i < 4; ++i) changes += around[i] != around[(i + 1) % 4];
      if (changes < 3) continue;
      const auto added = static_cast<int>(junctions.size());
      Junction junction;
      for (int i = 0; i < 4; ++i) {
        const int from = around[i];
        const int to = around[(i + 1) % 4];
        if (from == to) continue;
        const int boundary = boundaryBetween(from, to);
        junction.crossings[junction.count++] = {boundary, from < to};
        boundaries[boundary].junctions.push_back(added);
        segments[from].junctions.push_back(added);
      }
      junctions.push_back(junction);
    }
  }
}

void SegmentGraph::compareColours(const Plane<int32_t>& index, const View& view) {
  constexpr int binsPerChannel = 16;
  using Histograms = std::array<float, 3 * binsPerChannel>;
  std::vector<Histograms> histograms(segments.size());
  for (size_t i = 0; i < index.data.size(); ++i) {
    for (int channel = 0; channel < 3; ++channel) {
      ++histograms[index.data[i]]
                  [channel * binsPerChannel + view.colour[channel].data[i] * binsPerChannel / 256];
    }
  }
  for (size_t i = 0; i < segments.size(); ++i) {
    for (float& share : histograms[i]) share /= static_cast<float>(3 * segments[i].shape.count);
  }
  for (Boundary& boundary : boundaries) {
    for (int bin = 0; bin < 3 * binsPerChannel; ++bin) {
      const float first = histograms[boundary.segments[0]][bin];
      const float second = histograms[boundary.segments[1]][bin];
      if (first + second > 0)
        boundary.colourDistance += (first - second) * (first - second) / (2 * (first + second));
    }
  }
}

}  // namespace histocut::detail::matching
