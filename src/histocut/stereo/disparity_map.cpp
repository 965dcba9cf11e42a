#include "histocut/stereo/disparity_map.hpp"

#include <algorithm>

#include "histocut/core/math.hpp"
#include "histocut/stereo/patches.hpp"

namespace histocut::matching {
namespace {

constexpr float crossTolerance = 1.5F;
constexpr float speckleStep = 0.7F;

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
