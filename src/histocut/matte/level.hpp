#pragma once

#include <array>
#include <cstdint>

#include "histocut/core/image.hpp"
#include "histocut/core/plane.hpp"
#include "histocut/core/simd_lanes.hpp"
#include "histocut/core/team.hpp"
#include "histocut/image/halving.hpp"

namespace histocut::detail::matting {

/// What is known of a pixel. A transparent pixel, like one beyond the border, has none of these.
namespace role {
constexpr uint8_t unknown = 1;     ///< Its alpha is to be found.
constexpr uint8_t object = 2;      ///< It is object; with `unknown`, the mask says so.
constexpr uint8_t background = 4;  ///< Likewise.
constexpr uint8_t ridge = 8;       ///< With `unknown`: the middle of a part that the band has swallowed.
constexpr uint8_t soft = 16;       ///< With `unknown`: in fur or blur, where a hard mask says little.
constexpr uint8_t hair = 32;       ///< With `unknown`: marked as hair, where it says less still.
constexpr uint8_t sides = object | background;
}  // namespace role

/// Beyond this many pixels an image has little detail that its half lacks, so a level needs less work.
inline constexpr int64_t detailedPixels = 4'000'000;

/// The matting problem at one resolution.
struct Level {
  Image image;  ///< Red, green, blue and the role.
  Plane<uint8_t> alpha;

  Level(int width, int height)
      : image{std::vector<uint8_t>(static_cast<size_t>(width) * height * 4), width, height, 4},
        alpha(width, height) {}

  int width() const { return image.width; }
  int height() const { return image.height; }
  const uint8_t* pixel(int x, int y) const {
    return image.data.data() + (static_cast<size_t>(y) * image.width + x) * 4;
  }
  uint8_t* pixel(int x, int y) { return image.data.data() + (static_cast<size_t>(y) * image.width + x) * 4; }
  uint8_t roleAt(int x, int y) const { return pixel(x, y)[3]; }
};

/// The four pixels that make one of a coarser level, as little-endian words.
using Children = std::array<uint32_t, 4>;

/// Averages two rows of eight pixels into four parents if all have one role, as nearly all do.
inline bool mergeUniformChildren(const uint8_t* upper, const uint8_t* lower, uint8_t* parents) {
  using simd::U32x4;
  const auto a = simd::load<U32x4>(upper);
  const auto b = simd::load<U32x4>(upper + 16);
  const auto c = simd::load<U32x4>(lower);
  const auto d = simd::load<U32x4>(lower + 16);
  if (simd::anyLane(((a ^ a[0]) | (b ^ a[0]) | (c ^ a[0]) | (d ^ a[0])) >> 24)) return false;
  simd::store(parents, halveEight(upper, lower));
  return true;
}

/// The same problem at half the size. A pixel that is partly known becomes known, with the colour of that
/// part alone, so that small marks survive and known colours stay pure.
Level halved(const Level& fine, Team& team);

/// Gives the unknown pixels of `area` the coarser level's alpha, interpolated.
void startFromCoarser(Level& fine, const Rect& area, const Level& coarse);

/// Makes the pixels of `block` known if the coarser level is all object or all background in and around it,
/// and the mask does not disagree. Most of a wide band is like that.
bool settleFromCoarser(Level& fine, const Rect& block, const Level& coarse);

bool hasUnknown(const Level& level, const Rect& area);

}  // namespace histocut::detail::matting
