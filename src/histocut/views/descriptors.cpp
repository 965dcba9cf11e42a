#include "histocut/views/descriptors.hpp"

#include <algorithm>
#include <cmath>

#include "histocut/core/math.hpp"

namespace histocut::detail::features {
namespace {

using namespace simd;

/// The distance between a descriptor's samples, in pixels of its level. A cell is three samples wide.
constexpr float spacing = 1.7F;

constexpr float descriptorLength = 2048;

/// Features this close, in pixels of the coarser one's level, are one feature found twice.
constexpr float samePlace = 3;

/// A gradient as a sum of the two nearest of eight directions: the four axes, and the four diagonals.
struct Directions {
  F32x4 axes{};
  F32x4 diagonals{};

  static Directions of(float x, float y) {
    const F32x4 turned = F32x4{1, 0, -1, 0} * x + F32x4{0, 1, 0, -1} * y;
    const F32x4 next = __builtin_shufflevector(turned, turned, 1, 2, 3, 0);
    return {max(turned - max(next, -next), F32x4{}), max(min(turned, next), F32x4{})};
  }

  Directions operator+(const Directions& other) const {
    return {axes + other.axes, diagonals + other.diagonals};
  }
};

/// Five values, `stride` apart, weighted 1 2 3 2 1.
inline Directions tent(const Directions* first, int stride) {
  const Directions middle = first[2 * stride];
  const Directions inner = first[stride] + middle + first[3 * stride];
  return first[0] + first[4 * stride] + middle + inner + inner;
}

F32x4 squareRoots(F32x4 values) {
  return F32x4{std::sqrt(values[0]), std::sqrt(values[1]), std::sqrt(values[2]), std::sqrt(values[3])};
}

/// The dot products of one descriptor with four others.
inline I32x4 dotFour(const Descriptor& one, const Descriptor* four) {
  std::array<I32x4, 4> sums{};
  for (size_t i = 0; i < one.size(); ++i) {
    for (int k = 0; k < 4; ++k) sums[k] += dotPairs(one[i], four[k][i]);
  }
  const auto addPairs = [](I32x4 a, I32x4 b) {
    return __builtin_shufflevector(a, b, 0, 2, 4, 6) + __builtin_shufflevector(a, b, 1, 3, 5, 7);
  };
  return addPairs(addPairs(sums[0], sums[1]), addPairs(sums[2], sums[3]));
}

bool isSamePlace(const ScaleSpace& levels, const Keypoint& first, const Keypoint& second) {
  const Level& a = levels[first.level];
  const Level& b = levels[second.level];
  const float dx = a.toImage(first.frame.x) - b.toImage(second.frame.x);
  const float dy = a.toImage(first.frame.y) - b.toImage(second.frame.y);
  const float reach = samePlace * std::max(a.scale, b.scale);
  return dx * dx + dy * dy < reach * reach;
}

}  // namespace

Descriptor describe(const ScaleSpace& levels, const Keypoint& keypoint) {
  const auto [x, y, xByU, xByV, yByU, yByV] = keypoint.frame;
  Patch<16> patch;
  samplePatch(levels[keypoint.level].grey,
              {x, y, spacing * xByU, spacing * xByV, spacing * yByU, spacing * yByV}, 16, patch.data());

  constexpr int side = 14;
  std::array<Directions, 4 * side> strips;
  for (int row = 0; row < side; ++row) {
    const float* const at = reinterpret_cast<const float*>(patch.data()) + 16 * (row + 1) + 1;
    std::array<Directions, side> line;
    for (int i = 0; i < side; ++i) line[i] = Directions::of(at[i + 1] - at[i - 1], at[i + 16] - at[i - 16]);
    for (int cell = 0; cell < 4; ++cell) strips[4 * row + cell] = tent(&line[3 * cell], 1);
  }
  std::array<Directions, 16> cells;
  F32x4 total{};
  for (int i = 0; i < 16; ++i) {
    // The outer cells are the likeliest to show another surface.
    static constexpr std::array weights{0.6F, 1.0F, 1.0F, 0.6F};
    const float weight = weights[i / 4] * weights[i % 4];
    const Directions sum = tent(&strips[12 * (i / 4) + i % 4], 4);
    cells[i] = {weight * sum.axes, 1.4142F * weight * sum.diagonals};
    total += cells[i].axes + cells[i].diagonals;
  }
  const float scale = descriptorLength * descriptorLength / (laneSum(total) + 1e-6F);
  const auto rooted = [scale](F32x4 values) {
    return __builtin_convertvector(squareRoots(scale * values) + 0.5F, I32x4);
  };
  Descriptor descriptor;
  for (int i = 0; i < 16; ++i) descriptor[i] = narrow(rooted(cells[i].axes), rooted(cells[i].diagonals));
  return descriptor;
}

std::vector<Pairing> pairNearest(const FeatureSet& left, const FeatureSet& right,
                                 const ScaleSpace& rightLevels, float mostRatio) {
  if (right.descriptors.empty()) return {};
  const int groups = divideUp(static_cast<int>(right.descriptors.size()), 4);
  std::vector<Descriptor> candidates = right.descriptors;
  candidates.resize(4 * static_cast<size_t>(groups));
  std::vector<I32x4> likeness(groups);
  std::vector<I32x4> bestOfColumn(groups);
  std::vector<I32x4> rowOfBest(groups);
  const auto distance = [](int32_t dot) {
    // The added amount stands for noise, so that two perfect matches count as equally good.
    return std::sqrt(std::max(1 - static_cast<float>(dot) / (descriptorLength * descriptorLength), 0.0F) +
                     0.002F);
  };
  std::vector<Pairing> pairings;
  for (int row = 0; row < std::ssize(left.descriptors); ++row) {
    I32x4 top{};
    I32x4 groupOfTop{};
    for (int group = 0; group < groups; ++group) {
      const I32x4 dots = likeness[group] = dotFour(left.descriptors[row], &candidates[4 * group]);
      rowOfBest[group] = dots > bestOfColumn[group] ? I32x4{} + row : rowOfBest[group];
      bestOfColumn[group] = max(bestOfColumn[group], dots);
      groupOfTop = dots > top ? I32x4{} + group : groupOfTop;
      top = max(top, dots);
    }
    int lane = 0;
    for (int other = 1; other < 4; ++other) lane = top[other] > top[lane] ? other : lane;
    const int best = 4 * groupOfTop[lane] + lane;
    if (top[lane] == 0 || rowOfBest[best / 4][lane] != row) continue;
    int32_t rival = 0;
    for (int group = 0; group < groups; ++group) {
      if (!anyLane(likeness[group] > rival)) continue;
      for (int k = 0; k < 4; ++k) {
        if (likeness[group][k] > rival &&
            !isSamePlace(rightLevels, right.keypoints[best], right.keypoints[4 * group + k]))
          rival = likeness[group][k];
      }
    }
    const float ratio = distance(top[lane]) / distance(rival);
    if (ratio < mostRatio) pairings.push_back({row, best, ratio});
  }
  std::erase_if(pairings, [&](const Pairing& pairing) {
    return rowOfBest[pairing.right / 4][pairing.right % 4] != pairing.left;
  });
  return pairings;
}

}  // namespace histocut::detail::features
