#include "histocut/stereo/semi_global.hpp"

#include <algorithm>
#include <bit>
#include <cstdlib>

#include "histocut/core/math.hpp"
#include "histocut/image/pyramid.hpp"
#include "histocut/stereo/cost_rows.hpp"

namespace histocut::detail::matching {
namespace {

using namespace simd;

constexpr int stepPenalty = 10;
constexpr int jumpPenalty = 85;
constexpr int leastJumpPenalty = 14;
constexpr int halvingContrast = 19;

constexpr int stripRows = 48;
constexpr int runUpRows = 16;

/// Of a large pair. A patch of the half-size map widens its tile's range if it has this many pixels.
constexpr int tileSide = 352;
constexpr int leastCoarsePatch = 30;

/// With larger strips than this, threads are not worth the memory of several.
constexpr int64_t maxStripBytes = 64'000'000;

/// Two messages must sum within a byte.
constexpr int greatestPenalty = 127;

/// What a change of disparity between neighbours costs. A jump is cheaper across an edge in the image.
struct Penalties {
  Penalties(const View& view, double smoothness)
      : step(std::min(roundTo(stepPenalty * smoothness), greatestPenalty)),
        jumpRight(contrastOf(view, 1, 0)),
        jumpDown(contrastOf(view, 0, 1)) {
    std::array<uint8_t, 256> jump{};
    for (int contrast = 0; contrast < 256; ++contrast) {
      const int extra = (jumpPenalty - leastJumpPenalty) * halvingContrast / (halvingContrast + contrast);
      jump[contrast] = std::min(roundTo((leastJumpPenalty + extra) * smoothness), greatestPenalty);
    }
    for (Bytes* plane : {&jumpRight, &jumpDown}) {
      for (uint8_t& value : plane->data) value = jump[value];
    }
  }

  int step;
  Bytes jumpRight;
  Bytes jumpDown;
};

/// Adds what a pixel hears from its neighbour along the row and from the row before to `heard`, and replaces
/// the latter's message with the pixel's own.
inline void relay(int vectors, const U8x16* costs, const U8x16* beside, U8x16 besideJump, U8x16* message,
                  U8x16 rowJump, U8x16 step, U8x16* heard) {
  const U8x16 never = splatByte(255);
  U8x16 least = never;
  for (int k = 0; k < vectors; ++k) {
    const U8x16 incoming = average(min(beside[k], besideJump), min(message[k], rowJump));
    const U8x16 total = addSaturated(costs[k], incoming);
    heard[k] += incoming;
    message[k] = total;
    least = min(least, total);
  }
  least = leastLane(least);
  U8x16 before = never;
  U8x16 here = message[0];
  const auto send = [&](int k, U8x16 after) {
    const U8x16 nearest = min(window<15>(before, here), window<1>(here, after));
    message[k] = min(here, addSaturated(nearest, step)) - least;
    before = here;
    here = after;
  };
  for (int k = 1; k < vectors; ++k) send(k - 1, message[k]);
  send(vectors - 1, never);
}

/// The two sweeps, rightward and leftward, that advance through the rows in one direction.
class Front {
 public:
  Front(const Penalties& penalties, int vectors)
      : penalties_(penalties),
        vectors_(vectors),
        rightward_(static_cast<size_t>(penalties.jumpRight.width + 1) * vectors),
        leftward_(rightward_.size()) {}

  void restart() {
    std::ranges::fill(rightward_, U8x16{});
    std::ranges::fill(leftward_, U8x16{});
  }

  /// Enters row `y` from `fromY`. `heard` gets the sum of both sweeps' messages to each pixel.
  void advance(int y, int fromY, const CostRow& costRow, CostRow& heardRow) {
    heardRow.assign(costRow.size(), U8x16{});
    const int width = penalties_.jumpRight.width;
    const int vectors = vectors_;
    const uint8_t* const besideJump = penalties_.jumpRight.row(y);
    const uint8_t* const rowJump = penalties_.jumpDown.row(std::max(std::min(y, fromY), 0));
    const U8x16 step = splatByte(penalties_.step);
    const U8x16* const costs = costRow.data();
    U8x16* const heard = heardRow.data();
    U8x16* const rightward = rightward_.data() + vectors;
    U8x16* const leftward = leftward_.data();
    // Each sweep waits for its last pixel, so the two take turns.
    for (int x = 0, opposite = width - 1; x < width; ++x, --opposite) {
      const int i = x * vectors;
      relay(vectors, costs + i, rightward + i - vectors, splatByte(besideJump[std::max(x - 1, 0)]),
            rightward + i, splatByte(rowJump[x]), step, heard + i);
      const int j = opposite * vectors;
      relay(vectors, costs + j, leftward + j + vectors, splatByte(besideJump[opposite]), leftward + j,
            splatByte(rowJump[opposite]), step, heard + j);
    }
  }

 private:
  const Penalties& penalties_;
  int vectors_;
  CostRow rightward_;  ///< Each pixel's message, after that of a silent pixel outside the view.
  CostRow leftward_;   ///< The same, with the silent pixel last.
};

/// Turns a row's costs and messages into disparities.
class Chooser {
 public:
  Chooser(const CostRows& volume, DisparityRange range)
      : volume_(volume),
        range_(range),
        winners_(volume.leftShade().width),
        claims_(winners_.size()),
        totals_(volume.vectorsPerPixel()) {}

  void choose(int y, const CostRow& costs, const CostRow& fromAbove, const CostRow& fromBelow,
              float* disparity) {
    const int width = static_cast<int>(winners_.size());
    const int vectors = volume_.vectorsPerPixel();
    std::ranges::fill(claims_, Claim{});
    for (int x = 0; x < width; ++x) {
      const int i = x * vectors;
      const Claim best = cheapest(&costs[i], &fromAbove[i], &fromBelow[i], disparity[x]);
      winners_[x] = best.disparity;
      const int match = x - best.disparity;
      if (match >= 0 && match < width && best.cost <= claims_[match].cost) claims_[match] = best;
    }
    const uint8_t* const leftShade = volume_.leftShade().row(y);
    const uint8_t* const rightShade = volume_.rightShade().row(y);
    for (int x = 0; x < width; ++x) {
      const int match = x - winners_[x];
      const bool isSeen =
          match >= 0 && match < width && std::max(leftShade[x], rightShade[match]) != blankShade;
      if (!isSeen || std::abs(claims_[match].disparity - winners_[x]) > 1) disparity[x] = unknown;
    }
  }

 private:
  struct Claim {
    int cost = 256;
    int disparity = 0;
  };

  Claim cheapest(const U8x16* costs, const U8x16* above, const U8x16* below, float& refined) {
    const int vectors = volume_.vectorsPerPixel();
    U8x16* const totals = totals_.data();
    U8x16 least = splatByte(255);
    for (int k = 0; k < vectors; ++k) {
      totals[k] = addSaturated(costs[k], average(above[k], below[k]));
      least = min(least, totals[k]);
    }
    least = leastLane(least);
    int best = 0;
    for (int k = vectors - 1; k >= 0; --k) {
      const unsigned lanes = equalLanes(totals[k], least);
      best = lanes != 0 ? 16 * k + std::countr_zero(lanes) : best;
    }
    refined = static_cast<float>(range_.min + best);
    if (best > 0 && best + 1 < range_.count()) {
      const auto sumAt = [&](int d) {
        const auto lane = [d](const U8x16* values) { return reinterpret_cast<const uint8_t*>(values)[d]; };
        return 4 * lane(costs) + lane(above) + lane(below);
      };
      // The costs are absolute differences, so their minimum is a V and not a parabola.
      const int lower = sumAt(best - 1);
      const int higher = sumAt(best + 1);
      const int slope = std::max(std::max(lower, higher) - sumAt(best), std::abs(lower - higher));
      refined += static_cast<float>(lower - higher) / static_cast<float>(2 * slope + 1);
    }
    return {least[0], range_.min + best};
  }

  const CostRows& volume_;
  DisparityRange range_;
  std::vector<int> winners_;
  std::vector<Claim> claims_;  ///< For each pixel of the right view, the cheapest winner that lands on it.
  CostRow totals_;
};

DisparityMap matchWhole(const Pair& pair, DisparityRange range, double smoothness, Team& team,
                        Progress progress) {
  const int height = pair.left.height();
  const Penalties penalties(pair.left, smoothness);
  CostRows volume(pair, range, team);
  Front upward(penalties, volume.vectorsPerPixel());
  Front downward(penalties, volume.vectorsPerPixel());
  Chooser chooser(volume, range);

  // The strips pass through three stages, each of which one thread may work on.
  enum Stage { Compare, Rise, Descend, StageCount };
  const bool hasRoom =
      int64_t{pair.left.width()} * volume.vectorsPerPixel() * 16 * stripRows <= maxStripBytes;
  const int stripsInHand = hasRoom ? std::min<int>(team.size(), StageCount) : 1;
  std::vector<CostRow> costs(stripsInHand * stripRows + runUpRows);
  std::vector<CostRow> fromBelow(stripsInHand * stripRows);
  CostRow fromAbove;
  const auto rowOf = [](std::vector<CostRow>& ring, int y) -> CostRow& { return ring[y % ring.size()]; };
  const auto needs = [&](int later, int earlier) {
    const int gap = later / StageCount - earlier / StageCount;
    return gap == 0 || gap >= stripsInHand || later % StageCount == earlier % StageCount;
  };

  DisparityMap disparity(pair.left.width(), height);
  const auto work = [&](int task, int) {
    const int top = task / StageCount * stripRows;
    const int bottom = std::min(top + stripRows, height);
    const int end = std::min(bottom + runUpRows, height);
    if (task % StageCount == Compare) {
      for (int y = top == 0 ? 0 : top + runUpRows; y < end; ++y) volume.next(rowOf(costs, y));
    } else if (task % StageCount == Rise) {
      upward.restart();
      for (int y = end - 1; y >= top; --y)
        upward.advance(y, y + 1, rowOf(costs, y), rowOf(fromBelow, std::min(y, bottom - 1)));
    } else {
      for (int y = top; y < bottom; ++y) {
        downward.advance(y, y - 1, rowOf(costs, y), fromAbove);
        chooser.choose(y, rowOf(costs, y), fromAbove, rowOf(fromBelow, y), disparity.row(y));
      }
    }
  };
  team.forEachInOrder(divideUp(height, stripRows) * StageCount, needs, work, {progress, StageCount});
  return disparity;
}

/// The part of `range` near the disparities that a half-size map has in an area. All of it if those are few.
DisparityRange rangeNear(const DisparityMap& coarse, const Rect& area, DisparityRange range) {
  constexpr int margin = 4;
  const Rect part = atLevel(area, 1);
  auto low = static_cast<float>(range.max);
  auto high = static_cast<float>(range.min);
  int64_t known = 0;
  for (int y = part.top; y < part.bottom; ++y) {
    for (int x = part.left; x < part.right; ++x) {
      if (!isKnown(coarse(x, y))) continue;
      low = std::min(low, 2 * coarse(x, y));
      high = std::max(high, 2 * coarse(x, y));
      ++known;
    }
  }
  if (4 * known < part.area()) return range;
  return {std::max(range.min, roundTo(low) - margin), std::min(range.max, roundTo(high) + margin)};
}

/// Matches one tile of the left view over the disparities that the half-size map has around it.
void matchTile(const Pair& pair, DisparityRange whole, double smoothness, const DisparityMap& coarse,
               const Rect& tile, DisparityMap& disparity) {
  const Rect around = tile.grown(runUpRows).intersection(disparity.bounds());
  const DisparityRange range = rangeNear(coarse, around, whole);
  // The right view's part is moved by the least disparity, and both reach as far as the matches do.
  const int shift = std::clamp(0, range.min, range.max);
  const Rect area = disparity.bounds().intersection(
      {around.left - (range.max - shift), around.top, around.right + (shift - range.min), around.bottom});
  Team alone(1);
  const DisparityMap part =
      matchWhole({cropped(pair.left, area), cropped(pair.right, area.shifted(-shift, 0))},
                 {range.min - shift, range.max - shift}, smoothness, alone, {});
  for (int y = tile.top; y < tile.bottom; ++y) {
    for (int x = tile.left; x < tile.right; ++x)
      disparity(x, y) = part(x - area.left, y - area.top) + static_cast<float>(shift);
  }
}

/// Matching a large pair again from the right would double the work. The half-size map from there is enough
/// to confirm the left one, and the right map is the left one carried across.
DisparityMaps confirmAtHalfSize(const Pair& pair, DisparityRange range, double smoothness, Team& team,
                                Progress progress) {
  constexpr float tolerance = 2.5F;
  const int width = pair.left.width();
  DisparityMaps maps{matchSemiGlobally(pair, range, smoothness, team, progress.part(0, 0.75)),
                     {width, pair.left.height(), unknown}};
  const DisparityMap half = mirrored(
      matchSemiGlobally(mirrored(shrunk(pair, 2)), range.halved(), smoothness, team, progress.part(0.75, 1)));
  team.forEachRow(width, maps.left.height, [&](int y) {
    for (int x = 0; x < width; ++x) {
      float& d = maps.left(x, y);
      if (!isKnown(d)) continue;
      const int match = std::clamp(x - roundTo(d), 0, width - 1);
      if (!(std::abs(2 * half(match / 2, y / 2) - d) <= tolerance)) d = unknown;
      if (isKnown(d)) maps.right(match, y) = d;
    }
  });
  return maps;
}

}  // namespace

DisparityMap matchSemiGlobally(const Pair& pair, DisparityRange range, double smoothness, Team& team,
                               Progress progress) {
  const Rect bounds = pair.left.bounds();
  if (bounds.area() <= largePixels || range.count() <= 48)
    return matchWhole(pair, range, smoothness, team, progress);
  DisparityMap coarse =
      matchSemiGlobally(shrunk(pair, 2), range.halved(), smoothness, team, progress.part(0, 0.25));
  removeSpeckles(coarse, leastCoarsePatch);
  const int columns = std::max(1, bounds.width() / std::max(tileSide, 3 * range.count()));
  const int width = divideUp(bounds.width(), columns);
  DisparityMap disparity(bounds.width(), bounds.height());
  const auto work = [&](int i, int) {
    const Rect tile =
        Rect{0, 0, width, tileSide}.shifted(i % columns * width, i / columns * tileSide).intersection(bounds);
    if (!tile.empty()) matchTile(pair, range, smoothness, coarse, tile, disparity);
  };
  team.forEach(columns * divideUp(bounds.height(), tileSide), work, {progress.part(0.25, 1)});
  return disparity;
}

DisparityMaps matchBothWays(const Pair& pair, DisparityRange range, double smoothness, Team& team,
                            Progress progress) {
  if (pair.left.bounds().area() > largePixels)
    return confirmAtHalfSize(pair, range, smoothness, team, progress);
  DisparityMaps maps{matchSemiGlobally(pair, range, smoothness, team, progress.part(0, 0.5)),
                     matchSemiGlobally(mirrored(pair), range, smoothness, team, progress.part(0.5, 1))};
  const DisparityMaps others{mirrored(maps.right), mirrored(maps.left)};
  team.forEach(2, [&](int i, int) {
    i == 0 ? crossCheck(maps.left, others.left) : crossCheck(maps.right, others.right);
  });
  maps.right = mirrored(maps.right);
  return maps;
}

}  // namespace histocut::detail::matching
