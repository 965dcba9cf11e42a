#include "histocut/matte/level.hpp"

#include <array>

#include "histocut/core/math.hpp"
#include "histocut/core/simd_lanes.hpp"

namespace histocut::detail::matting {
namespace {

uint8_t roleOf(uint32_t pixel) {
  return pixel >> 24;
}

void mergeChildren(const Children& children, uint8_t* parent) {
  int known = 0;
  int lean = 0;
  int soft = 0;
  for (const uint32_t child : children) {
    const int childRole = roleOf(child);
    if ((childRole & role::unknown) == 0) known |= childRole;
    soft |= childRole & (role::soft | role::hair);
    lean += ((childRole & role::object) != 0) - ((childRole & role::background) != 0);
  }
  const bool isKnown = known == role::object || known == role::background;
  std::array<int, 3> sum{};
  int count = 0;
  for (const uint32_t child : children) {
    if (isKnown ? roleOf(child) != known : roleOf(child) == 0) continue;
    for (int c = 0; c < 3; ++c) sum[c] += static_cast<int>(child >> (8 * c) & 255);
    ++count;
  }
  if (count == 0) return;
  for (int c = 0; c < 3; ++c) parent[c] = (sum[c] + count / 2) / count;
  parent[3] = isKnown
                  ? known
                  : role::unknown | soft | (lean > 0 ? role::object : 0) | (lean < 0 ? role::background : 0);
}

}  // namespace

Level halved(const Level& fine, Team& team) {
  Level coarse(divideUp(fine.width(), 2), divideUp(fine.height(), 2));
  team.forEachRow(coarse.width(), coarse.height(), [&](int y) {
    const int width = coarse.width();
    const uint8_t* upper = fine.pixel(0, 2 * y);
    const uint8_t* lower = fine.pixel(0, std::min(2 * y + 1, fine.height() - 1));
    uint8_t* parents = coarse.pixel(0, y);
    for (int start = 0; start < width; start += 4) {
      const bool isWhole = 2 * start + 8 <= fine.width();
      if (isWhole && mergeUniformChildren(upper + 8 * start, lower + 8 * start, parents + 4 * start))
        continue;
      for (int x = start; x < std::min(start + 4, width); ++x) {
        const int right = 4 * std::min(2 * x + 1, fine.width() - 1);
        mergeChildren({simd::load<uint32_t>(upper + 8 * x), simd::load<uint32_t>(upper + right),
                       simd::load<uint32_t>(lower + 8 * x), simd::load<uint32_t>(lower + right)},
                      parents + 4 * x);
      }
    }
    uint8_t* alpha = coarse.alpha.row(y);
    for (int x = 0; x < width; ++x) {
      alpha[x] = (roleOf(simd::load<uint32_t>(parents + 4 * x)) & role::object) != 0 ? 255 : 0;
    }
  });
  return coarse;
}

void startFromCoarser(Level& fine, const Rect& area, const Level& coarse) {
  const auto beside = [](int at, int size) {
    return std::clamp(at / 2 + (at % 2 == 0 ? -1 : 1), 0, size - 1);
  };
  for (int y = area.top; y < area.bottom; ++y) {
    const uint8_t* near = coarse.alpha.row(y / 2);
    const uint8_t* far = coarse.alpha.row(beside(y, coarse.height()));
    const uint8_t* pixels = fine.pixel(0, y);
    uint8_t* alpha = fine.alpha.row(y);
    for (int x = area.left; x < area.right; ++x) {
      if ((pixels[4 * x + 3] & role::unknown) == 0) continue;
      const int other = beside(x, coarse.width());
      alpha[x] = (9 * near[x / 2] + 3 * (near[other] + far[x / 2]) + far[other] + 8) / 16;
    }
  }
}

bool settleFromCoarser(Level& fine, const Rect& block, const Level& coarse) {
  constexpr int haze = 8;
  const Rect around = Rect{block.left / 2, block.top / 2, divideUp(block.right, 2), divideUp(block.bottom, 2)}
                          .grown(1)
                          .intersection(coarse.alpha.bounds());
  const uint8_t alpha = coarse.alpha(around.left, around.top) > 127 ? 255 : 0;
  const uint8_t side = alpha == 0 ? role::background : role::object;
  int farthest = 0;
  for (int y = around.top; y < around.bottom; ++y) {
    for (int x = around.left; x < around.right; ++x)
      farthest = std::max(farthest, coarse.alpha(x, y) ^ alpha);
  }
  if (farthest > haze) return false;
  int roles = 0;
  for (int y = block.top; y < block.bottom; ++y) {
    for (int x = block.left; x < block.right; ++x) roles |= fine.roleAt(x, y);
  }
  if ((roles & role::sides & ~side) != 0) return false;
  for (int y = block.top; y < block.bottom; ++y) {
    for (int x = block.left; x < block.right; ++x) {
      if (fine.roleAt(x, y) == 0) continue;
      fine.pixel(x, y)[3] = side;
      fine.alpha(x, y) = alpha;
    }
  }
  return true;
}

bool hasUnknown(const Level& level, const Rect& area) {
  for (int y = area.top; y < area.bottom; ++y) {
    const uint8_t* pixels = level.pixel(0, y);
    uint32_t all = 0;
    for (int x = area.left; x < area.right; ++x) all |= simd::load<uint32_t>(pixels + 4 * x);
    if ((roleOf(all) & role::unknown) != 0) return true;
  }
  return false;
}

}  // namespace histocut::detail::matting
