#include "histocut/stereo/landmarks.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

#include "histocut/stereo/features.hpp"

namespace histocut::matching {
namespace {

using namespace simd;

/// A descriptor is the census at nine pixels this far apart: 216 bits, so that a distance fits a byte.
constexpr int reach = 4;
constexpr int worstDistance = 64;
constexpr int cornerCount = 96;
constexpr int nearbyRows = 2;

struct Corner {
  int x;
  int y;
};

/// The lesser of the change along rows and along columns around a pixel.
int cornerStrength(const Bytes& grey, int x, int y) {
  int across = 0;
  int down = 0;
  for (int v = y - reach; v < y + reach; v += 2) {
    for (int u = x - reach; u < x + reach; u += 2) {
      across += std::abs(grey(u + 2, v) - grey(u, v));
      down += std::abs(grey(u, v + 2) - grey(u, v));
    }
  }
  return std::min(across, down);
}

/// The strongest of a few places in each cell of a grid.
std::vector<Corner> findCorners(const Features& features) {
  constexpr int tries = 4;
  constexpr int leastStrength = 24;
  const Rect inside = features[0].bounds().grown(-reach);
  const int cell = std::max(8, static_cast<int>(std::sqrt(static_cast<double>(inside.area()) / cornerCount)));
  const int cellWidth = std::max(cell, inside.width() / cornerCount);
  const int cellHeight = std::max(cell, inside.height() / cornerCount);
  std::vector<Corner> corners;
  for (int top = inside.top; top < inside.bottom; top += cellHeight) {
    for (int left = inside.left; left < inside.right; left += cellWidth) {
      Corner best{};
      int strongest = 0;
      for (int i = 0; i < tries * tries; ++i) {
        const Corner place{left + i % tries * cellWidth / tries, top + i / tries * cellHeight / tries};
        if (!inside.contains(place.x, place.y) || features[Blank](place.x, place.y) != 0) continue;
        const int strength = cornerStrength(features[Green], place.x, place.y);
        if (strength > strongest) {
          strongest = strength;
          best = place;
        }
      }
      if (strongest >= leastStrength) corners.push_back(best);
    }
  }
  return corners;
}

/// The descriptor distances from a corner to the sixteen pixels from (x, y) on.
U8x16 distances(const Features& left, Corner corner, const Features& right, int x, int y) {
  U8x16 sum{};
  for (const Feature census : {Census0, Census1, Census2}) {
    for (int dy = -reach; dy <= reach; dy += reach) {
      const uint8_t* const from = &left[census](corner.x, corner.y + dy);
      const uint8_t* const to = &right[census](x, y + dy);
      for (int dx = -reach; dx <= reach; dx += reach) sum += countBits(load<U8x16>(to + dx) ^ from[dx]);
    }
  }
  return sum;
}

std::optional<Landmark> match(const Features& left, Corner corner, const Features& right, int rows) {
  const Rect inside = right[0].bounds().grown(-reach);
  std::vector<uint8_t> leastInColumn(inside.right, 255);
  Landmark best{corner.x, corner.y, 0, 0};
  int least = 255;
  for (int i = 0; i <= 2 * rows; ++i) {
    // Nearer rows come first and win near ties, so that upright stripes do not look misaligned.
    const int drop = i % 2 == 0 ? i / 2 : -(i + 1) / 2;
    if (!inside.contains(corner.x, corner.y + drop)) continue;
    const int handicap = 3 * std::min(std::abs(drop), 4);
    for (int start = inside.left; start < inside.right; start += 16) {
      const int x = std::min(start, inside.right - 16);
      const U8x16 found = distances(left, corner, right, x, corner.y + drop) + splatByte(handicap);
      store(&leastInColumn[x], min(found, load<U8x16>(&leastInColumn[x])));
      if (const U8x16 lowest = leastLane(found); lowest[0] < least) {
        least = lowest[0];
        best.disparity = corner.x - x - std::countr_zero(equalLanes(found, lowest));
        best.drop = drop;
      }
    }
  }
  std::fill_n(&leastInColumn[corner.x - best.disparity - 2],
              std::min(5, inside.right - corner.x + best.disparity + 2), 255);
  const int runnerUp = std::ranges::min(leastInColumn);
  return least <= worstDistance && 4 * least < 3 * runnerUp ? std::optional(best) : std::nullopt;
}

}  // namespace

std::vector<Landmark> findLandmarks(const Pair& pair) {
  if (pair.left.width() < 16 + 2 * reach) return {};
  const Features left = featuresOf(pair.left);
  const Features right = featuresOf(pair.right);
  const std::vector<Corner> corners = findCorners(left);
  const auto search = [&](int rows) {
    std::vector<Landmark> landmarks;
    for (const Corner corner : corners) {
      if (const auto landmark = match(left, corner, right, rows)) landmarks.push_back(*landmark);
    }
    return landmarks;
  };
  std::vector<Landmark> nearby = search(nearbyRows);
  const size_t level =
      std::ranges::count_if(nearby, [](const Landmark& found) { return std::abs(found.drop) < nearbyRows; });
  if (5 * level >= corners.size() && 2 * level >= nearby.size()) return nearby;
  return search(std::max(pair.left.height() / 4, 16));
}

}  // namespace histocut::matching
