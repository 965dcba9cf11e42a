#include "histocut/mask/coco_rle.hpp"

#include <cmath>
#include <numeric>
#include <vector>

#include "histocut/core/error.hpp"
#include "histocut/image/changes.hpp"
#include "histocut/mask/limits.hpp"

namespace histocut {
namespace {

// A number is written in two's complement, five bits to a character, lowest first. From the fourth run on,
// the number is the difference from the run two before.
constexpr int firstCharacter = '0';
constexpr int digitBits = 5;
constexpr int digitMask = 0x1f;
constexpr int signBit = 0x10;
constexpr int moreBit = 0x20;
constexpr int maxDigits = 7;
constexpr size_t firstDifference = 3;

void appendNumber(std::string& text, int32_t number) {
  for (bool more = true; more;) {
    const int digit = number & digitMask;
    number >>= digitBits;
    more = number != ((digit & signBit) != 0 ? -1 : 0);
    text += static_cast<char>(firstCharacter + digit + (more ? moreBit : 0));
  }
}

int64_t readNumber(std::string_view text, size_t& at) {
  int64_t number = 0;
  for (int shift = 0; shift < maxDigits * digitBits; shift += digitBits) {
    if (at == text.size()) failInvalid({"rle.counts ends in the middle of a number; it may be truncated"});
    const int code = static_cast<uint8_t>(text[at]) - firstCharacter;
    if (code < 0 || code > (moreBit | digitMask)) {
      failInvalid({"rle.counts has a character at index ", at, " that is not between '0' and 'o'"});
    }
    ++at;
    number |= int64_t{code & digitMask} << shift;
    if ((code & moreBit) == 0) return number - (int64_t{code & signBit} << (shift + 1));
  }
  failInvalid({"rle.counts has a number of more than ", maxDigits, " characters before index ", at});
}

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
  for (size_t at = 0; at < rle.counts.size();) {
    const auto number = static_cast<double>(readNumber(rle.counts, at));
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
