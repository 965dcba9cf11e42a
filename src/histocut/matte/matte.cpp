#include "histocut/matte/matte.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "histocut/core/error.hpp"
#include "histocut/core/simd.hpp"
#include "histocut/image/marks.hpp"
#include "histocut/matte/alpha.hpp"
#include "histocut/matte/band.hpp"
#include "histocut/matte/foreground.hpp"

namespace histocut {

using namespace detail;

namespace {

using matting::Level;
namespace role = matting::role;

bool isGiven(const MaskView& plane) {
  return !plane.data.empty() || plane.width != 0 || plane.height != 0;
}

/// A trimap may lack one side, if the rest is one middling grey. Any other values without 0 or 255 are
/// another convention, such as 0, 1 and 2, and would give a blank picture.
void requireTrimap(const MaskView& trimap) {
  std::array<bool, 256> isUsed{};
  for (const uint8_t value : trimap.data) isUsed[value] = true;
  if (isUsed[0] && isUsed[255]) return;
  int low = 255;
  int high = 0;
  for (int value = 1; value < 255; ++value) {
    if (!isUsed[value]) continue;
    low = std::min(low, value);
    high = value;
  }
  const char* rule = "; it must mark some background with 0 and some object with 255";
  if (!isUsed[0] && !isUsed[255]) failInvalid({"trimap is all unknown", rule});
  if (low < high || low < 64 || high > 192)
    failInvalid({"trimap has no ", isUsed[0] ? 255 : 0, ", but has ", isUsed[0] ? high : low, rule});
}

void requireInput(const ImageView& image, const MatteOptions& options) {
  requireImage("image", image, maxMattePixels);
  const bool hasMask = isGiven(options.mask);
  if (hasMask == isGiven(options.trimap)) {
    failInvalid({"matte needs either a mask or a trimap; it was given ", hasMask ? "both" : "neither"});
  }
  const MaskView& guide = hasMask ? options.mask : options.trimap;
  const char* name = hasMask ? "mask" : "trimap";
  requireSameSize(name, guide.width, guide.height, image);
  requireOnePerPixel(name, guide.data.size(), image.width, image.height);
  if (!hasMask) requireTrimap(guide);
}

std::vector<LabelledRun> readMarks(const ImageView& image, const MatteOptions& options) {
  if (options.marks.empty() && options.strokes.empty()) return {};
  if (!isGiven(options.mask))
    failInvalid({"marks and strokes go with a mask; with a trimap, paint them into it"});
  return findEqualRuns(gatherMarks(image.width, image.height, options.marks, options.strokes, hairMark,
                                   "0 unmarked, 1 background, 2 object, 3 hair"));
}

/// Values of `guide` from `leastObject` up are object, and those between that and 0 unknown.
void assignRoles(int count, const uint8_t* __restrict guide, uint8_t leastObject, uint8_t* __restrict pixels,
                 uint8_t* __restrict alpha) {
  for (int i = 0; i < count; ++i) {
    const auto pixel = simd::load<uint32_t>(pixels + 4 * i);
    const bool isObject = guide[i] >= leastObject;
    const uint32_t pixelRole = isObject ? role::object : guide[i] == 0 ? role::background : role::unknown;
    simd::store(pixels + 4 * i, pixel & (0xffffff | pixelRole << 24));
    alpha[i] = pixel != transparent && isObject ? 255 : 0;
  }
}

Level readLevel(const ImageView& image, const MaskView& guide, uint8_t leastObject, Team& team) {
  Level level(image.width, image.height);
  team.forEachRow(image.width, image.height, [&](int y) {
    readRow(image, 0, y, image.width, level.pixel(0, y));
    assignRoles(image.width, guide.row(y), leastObject, level.pixel(0, y), level.alpha.row(y));
  });
  return level;
}

/// Alpha, scaled by the image's own, takes the role's place. Colours that it hides are wiped, so that a saved
/// cut-out does not carry the background with it.
void finishRow(Level& level, const ImageView& image, int y) {
  uint8_t* __restrict alpha = level.alpha.row(y);
  uint8_t* __restrict pixels = level.pixel(0, y);
  const uint8_t* __restrict source = image.pixel(0, y);
  const size_t count = image.width;
  if (image.channels == 4) {
    for (size_t i = 0; i < count; ++i) {
      const uint32_t product = alpha[i] * (simd::load<uint32_t>(source + 4 * i) >> 24) + 128;
      alpha[i] = (product + (product >> 8)) >> 8;
    }
  }
  for (size_t i = 0; i < count; ++i) {
    const uint32_t colour = simd::load<uint32_t>(pixels + 4 * i) & 0xffffff;
    simd::store(pixels + 4 * i, alpha[i] == 0 ? 0 : colour | uint32_t{alpha[i]} << 24);
  }
}

}  // namespace

Matte matte(const ImageView& image, const MatteOptions& options) {
  requireInput(image, options);
  const std::vector<LabelledRun> marks = readMarks(image, options);
  Team team(options.threads);
  const Progress progress(options.onProgress);
  const bool hasMask = isGiven(options.mask);
  Level level =
      hasMask ? readLevel(image, options.mask, 1, team) : readLevel(image, options.trimap, 255, team);
  const double start = hasMask ? 0.15 : 0;
  if (hasMask) matting::openBand(level, marks, team, progress.part(0, start));
  progress.report(start);
  matting::estimateAlpha(level, team, progress.part(start, 0.85));
  matting::removeBackgroundColour(level, team, progress.part(0.85, 0.98));
  team.forEachRow(image.width, image.height, [&](int y) { finishRow(level, image, y); });
  progress.report(1);
  return {std::move(level.alpha), std::move(level.image)};
}

}  // namespace histocut
