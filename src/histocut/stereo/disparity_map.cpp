#include "histocut/stereo/disparity_map.hpp"

#include <algorithm>

#include "histocut/core/math.hpp"
#include "histocut/stereo/patches.hpp"

namespace histocut::matching {
namespace {

constexpr float crossTolerance = 1.5F;
constexpr float speckleStep = 0.7F;

float middleOf(float a, float b, float c) {
  return std::max(std::min(a, b), std::min(std::max(a, b), c));
}

void sortColumns(int count, const float* a, const float* b, const float* c, float* __restrict low,
                 float* __restrict middle, float* __restrict high) {
  for (int x = 0; x < count; ++x) {
    low[x] = std::min(std::min(a[x], b[x]), c[x]);
    middle[x] = middleOf(a[x], b[x], c[x]);
    high[x] = std::max(std::max(a[x], b[x]), c[x]);
  }
}

/// Returns whether the row had anything to fill from.
bool fillRow(float* row, int width) {
  for (int x = 0; x < width; ++x) {
    if (isKnown(row[x])) continue;
    const int end = static_cast<int>(std::find_if(row + x, row + width, isKnown) - row);
    if (x == 0 && end == width) return false;
    std::fill(row + x, row + end, std::min(row[x > 0 ? x - 1 : end], row[end < width ? end : x - 1]));
    x = end;
  }
  return true;
}

}  // namespace

Bytes gapsOf(const DisparityMap& disparity) {
  Bytes gaps(disparity.width, disparity.height);
  std::ranges::transform(disparity.data, gaps.data.begin(), [](float d) { return !isKnown(d); });
  return gaps;
}

void crossCheck(DisparityMap& left, const DisparityMap& right) {
  for (int y = 0; y < left.height; ++y) {
    float* const row = left.row(y);
    for (int x = 0; x < left.width; ++x) {
      if (!isKnown(row[x])) continue;
      const int match = std::clamp(x - roundTo(row[x]), 0, left.width - 1);
      if (!(std::abs(right(match, y) - row[x]) <= crossTolerance)) row[x] = unknown;
    }
  }
}

void removeSpeckles(DisparityMap& disparity, int leastPixels) {
  const auto [index, sizes] =
      findPatches(disparity, [](float a, float b) { return std::abs(a - b) <= speckleStep; });
  const int64_t least = std::min<int64_t>(leastPixels, disparity.bounds().area() / 16);
  for (size_t i = 0; i < index.data.size(); ++i) {
    if (sizes[index.data[i]] < least) disparity.data[i] = unknown;
  }
}

void fillGaps(DisparityMap& disparity, float fallback) {
  const int width = disparity.width;
  int last = -1;
  for (int y = 0; y < disparity.height; ++y) {
    if (!fillRow(disparity.row(y), width)) continue;
    for (int empty = last + 1; empty < y; ++empty) {
      std::copy_n(disparity.row(last >= 0 && empty - last < y - empty ? last : y), width,
                  disparity.row(empty));
    }
    last = y;
  }
  if (last < 0) return disparity.fill(disparity.bounds(), fallback);
  for (int y = last + 1; y < disparity.height; ++y) std::copy_n(disparity.row(last), width, disparity.row(y));
}

DisparityMap medianOf(const DisparityMap& disparity) {
  const int width = disparity.width;
  DisparityMap median(width, disparity.height);
  Plane<float> sorted(width + 2, 3);
  const float* const low = sorted.row(0);
  const float* const middle = sorted.row(1);
  const float* const high = sorted.row(2);
  for (int y = 0; y < disparity.height; ++y) {
    sortColumns(width, disparity.row(std::max(y - 1, 0)), disparity.row(y),
                disparity.row(std::min(y + 1, disparity.height - 1)), &sorted(1, 0), &sorted(1, 1),
                &sorted(1, 2));
    for (int rank = 0; rank < 3; ++rank) {
      sorted(0, rank) = sorted(1, rank);
      sorted(width + 1, rank) = sorted(width, rank);
    }
    float* const __restrict out = median.row(y);
    for (int x = 0; x < width; ++x) {
      out[x] = middleOf(std::max(std::max(low[x], low[x + 1]), low[x + 2]),
                        middleOf(middle[x], middle[x + 1], middle[x + 2]),
                        std::min(std::min(high[x], high[x + 1]), high[x + 2]));
    }
  }
  return median;
}

Bytes occlusionsOf(const DisparityMap& disparity, const Pair& pair) {
  const int width = disparity.width;
  Bytes occluded(width, disparity.height);
  std::vector<float> nearest(width);
  for (int y = 0; y < disparity.height; ++y) {
    std::ranges::fill(nearest, -std::numeric_limits<float>::infinity());
    // Of two pixels with one match, the right-hand one is the nearer.
    for (int x = width - 1; x >= 0; --x) {
      const float d = disparity(x, y);
      const float position = static_cast<float>(x) - d;
      const int match = roundTo(position);
      if (match < 0 || match >= width || (pair.left.blank(x, y) | pair.right.blank(match, y)) != 0) {
        occluded(x, y) = 1;
        continue;
      }
      occluded(x, y) = nearest[match] > d + 1;
      nearest[match] = std::max(nearest[match], d);
      // A surface that the right view sees stretched must leave no pinholes.
      if (x + 1 < width && match + 1 < width && std::abs(disparity(x + 1, y) - d) < 1) {
        nearest[match + 1] = std::max(nearest[match + 1], d);
      }
    }
  }
  return occluded;
}

}  // namespace histocut::matching
