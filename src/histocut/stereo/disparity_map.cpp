#include "histocut/stereo/disparity_map.hpp"

#include <algorithm>

#include "histocut/core/math.hpp"
#include "histocut/stereo/patches.hpp"

namespace histocut::detail::matching {
namespace {

constexpr float crossTolerance = 1.4F;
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

DisparityMap halved(const DisparityMap& disparity) {
  DisparityMap half(divideUp(disparity.width, 2), divideUp(disparity.height, 2), unknown);
  for (int y = 0; y < disparity.height / 2; ++y) {
    for (int x = 0; x < disparity.width / 2; ++x) {
      const float first = disparity(2 * x, 2 * y);
      const float last = disparity(2 * x + 1, 2 * y + 1);
      if (std::abs(first - last) < 2) half(x, y) = (first + last) / 4;
    }
  }
  return half;
}

DisparityMap filled(DisparityMap disparity, DisparityRange range) {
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
  if (last < 0) disparity.fill(disparity.bounds(), static_cast<float>(std::clamp(0, range.min, range.max)));
  for (int y = last + 1; y < disparity.height && last >= 0; ++y)
    std::copy_n(disparity.row(last), width, disparity.row(y));
  return disparity;
}

DisparityMap withStepsOnEdges(const DisparityMap& disparity, const View& view, Team& team) {
  constexpr int radius = 4;
  constexpr float leastStep = 1.5F;
  std::array<float, 3 * 255 + 1> weights{};
  for (size_t i = 0; i < weights.size(); ++i) weights[i] = quickExp(static_cast<float>(i) / -30);
  const auto voteFor = [&](int x, int y, float other) {
    const float own = disparity(x, y);
    const Rect window = Rect{x, y, x + 1, y + 1}.grown(radius).intersection(disparity.bounds());
    float votes = 0;
    for (int v = window.top; v < window.bottom; ++v) {
      for (int u = window.left; u < window.right; ++u) {
        int contrast = 0;
        for (const Bytes& channel : view.colour) contrast += std::abs(channel(u, v) - channel(x, y));
        votes += std::abs(disparity(u, v) - other) < std::abs(disparity(u, v) - own) ? weights[contrast]
                                                                                     : -weights[contrast];
      }
    }
    return votes;
  };
  DisparityMap result = disparity;
  team.forEachRow(disparity.width, disparity.height, [&](int y) {
    const float* const row = disparity.row(y);
    const float* const above = disparity.row(std::max(y - 1, 0));
    const float* const below = disparity.row(std::min(y + 1, disparity.height - 1));
    for (int x = 1; x + 1 < disparity.width; ++x) {
      const float low = std::min(std::min(row[x - 1], row[x + 1]), std::min(above[x], below[x]));
      const float high = std::max(std::max(row[x - 1], row[x + 1]), std::max(above[x], below[x]));
      const float other = row[x] - low > high - row[x] ? low : high;
      if (std::abs(other - row[x]) > leastStep && voteFor(x, y, other) > 0) result(x, y) = other;
    }
  });
  return result;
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

}  // namespace histocut::detail::matching
