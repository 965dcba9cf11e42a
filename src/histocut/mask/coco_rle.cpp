#include "histocut/mask/coco_rle.hpp"

#include <cmath>
#include <numeric>
#include <vector>

#include "histocut/core/error.hpp"
#include "histocut/image/changes.hpp"
#include "histocut/mask/limits.hpp"
#include "histocut/mask/number_text.hpp"

namespace histocut {

using namespace detail;

namespace {

/// From the fourth run on, the number written is the difference from the run two before.
constexpr size_t firstDifference = 3;

/// Visits each pixel that starts a run. It reads row by row, since walking columns would miss the cache.
template <typename Visit>
void forEachRunStart(const MaskView& mask, Visit visit) {
  if (mask(0, 0) != 0) visit(0, 0);
  forEachChange(mask.row(0) + 1, mask.row(mask.height - 1), mask.width - 1, [&](int x) { visit(x + 1, 0); });
  for (int y = 1; y < mask.height; ++y) {
    forEachChange(mask.row(y), mask.row(y - 1), mask.width, [&](int x) { visit(x, y); });
  }
}

void requireRuns(int height, int width, std::span<const double> counts) {
  requireSize("rle.size", width, height, maxMaskPixels);
  double covered = 0;
  for (size_t i = 0; i < counts.size(); ++i) {
    if (!(counts[i] >= 0) || counts[i] != std::floor(counts[i])) {
      failInvalid({"run ", i, " of rle.counts is ", counts[i], "; it must be a whole number, 0 or more"});
    }
    covered += counts[i];
  }
  if (covered != height * width) {
    failInvalid({"rle.counts covers ", covered, " pixels; rle.size [", height, ", ", width, "] has ",
                 height * width});
  }
}

}  // namespace

CocoRle toCocoRle(const MaskView& mask) {
  requireMask("mask", mask);
  // A counting sort by column puts the starts in COCO's order.
  std::vector<int32_t> slot(mask.width + 1);
  forEachRunStart(mask, [&](int x, int) { ++slot[x + 1]; });
  std::partial_sum(slot.begin(), slot.end(), slot.begin());
  std::vector<int32_t> runs(slot.back() + 1, mask.width * mask.height);
  forEachRunStart(mask, [&](int x, int y) { runs[slot[x]++] = x * mask.height + y; });
  std::adjacent_difference(runs.begin(), runs.end(), runs.begin());

  CocoRle rle{mask.height, mask.width, {}};
  for (size_t i = 0; i < runs.size(); ++i) {
    appendNumber(rle.counts, runs[i] - (i >= firstDifference ? runs[i - 2] : 0));
  }
  return rle;
}

Mask fromCocoRle(const CocoRle& rle) {
  std::vector<double> runs;
  for (NumberReader reader("rle.counts", rle.counts); !reader.atEnd();) {
    const auto number = static_cast<double>(reader.next());
    runs.push_back(number + (runs.size() >= firstDifference ? runs[runs.size() - 2] : 0));
  }
  return fromCocoRuns(rle.height, rle.width, runs);
}

Mask fromCocoRuns(int height, int width, std::span<const double> counts) {
  requireRuns(height, width, counts);
  // Flag where each column changes, then carry the values down a whole row at a time.
  Mask mask(width, height);
  int start = 0;
  for (size_t i = 0; i < counts.size(); ++i) {
    const int end = start + static_cast<int>(counts[i]);
    for (int at = start; i % 2 == 1 && at < end;) {
      const int x = at / height;
      const int columnStart = x * height;
      mask(x, at - columnStart) ^= 255;
      at = columnStart + height;
      if (end < at) mask(x, end - columnStart) ^= 255;
    }
    start = end;
  }
  for (int y = 1; y < height; ++y) {
    const uint8_t* above = mask.row(y - 1);
    uint8_t* row = mask.row(y);
    for (int x = 0; x < width; ++x) row[x] ^= above[x];
  }
  return mask;
}

}  // namespace histocut
