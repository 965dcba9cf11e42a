#include "histocut/image/runs.hpp"

#include <algorithm>
#include <numeric>

#include "histocut/core/simd_bytes.hpp"
#include "histocut/core/simd_lanes.hpp"

namespace histocut::detail {
namespace {

/// The first x from `x` on whose value is not `value`, or `end`.
int skipValue(const uint8_t* row, int x, int end, uint8_t value) {
  const uint64_t eight = value * uint64_t{0x0101010101010101};
  const auto differing = [&](int at) { return simd::load<simd::U8x16>(row + at) ^ value; };
  while (x + 64 <= end &&
         !simd::anyLane(differing(x) | differing(x + 16) | differing(x + 32) | differing(x + 48)))
    x += 64;
  while (x + 8 <= end && simd::load<uint64_t>(row + x) == eight) x += 8;
  while (x < end && row[x] == value) ++x;
  return x;
}

std::vector<Run> scanRuns(const PlaneView<uint8_t>& plane, bool joinValues) {
  std::vector<Run> runs;
  for (int y = 0; y < plane.height; ++y) {
    const uint8_t* row = plane.row(y);
    for (int x = skipValue(row, 0, plane.width, 0); x < plane.width; x = skipValue(row, x, plane.width, 0)) {
      const int left = x;
      do {
        x = skipValue(row, x, plane.width, row[x]);
      } while (joinValues && x < plane.width && row[x] != 0);
      runs.push_back({y, left, x});
    }
  }
  return runs;
}

}  // namespace

std::vector<Run> findRuns(const MaskView& mask) {
  return scanRuns(mask, true);
}

std::vector<LabelledRun> findEqualRuns(const PlaneView<uint8_t>& plane) {
  std::vector<LabelledRun> runs;
  for (const Run& run : scanRuns(plane, false)) runs.push_back({run, plane(run.left, run.y)});
  return runs;
}

void splitByValue(const PlaneView<uint8_t>& plane, const Run& run, std::vector<LabelledRun>& parts) {
  const uint8_t* row = plane.row(run.y);
  for (int left = run.left; left < run.right; left = parts.back().run.right)
    parts.push_back({{run.y, left, skipValue(row, left, run.right, row[left])}, row[left]});
}

Rect boundsOf(const PlaneView<uint8_t>& labels, uint8_t label) {
  Rect bounds;
  for (const auto& [run, value] : findEqualRuns(labels)) {
    if (value == label) bounds = bounds.hull(run.bounds());
  }
  return bounds;
}

Rect boundsOf(const MaskView& mask) {
  Rect bounds;
  for (const Run& run : findRuns(mask)) bounds = bounds.hull(run.bounds());
  return bounds;
}

std::pair<bool, bool> sidesIn(const MaskView& mask, const Rect& area) {
  using simd::U8x16;
  U8x16 lowest = ~U8x16{};
  U8x16 highest{};
  const int width = area.width();
  for (int y = area.top; y < area.bottom; ++y) {
    const uint8_t* row = mask.row(y) + area.left;
    for (int x = 0; x < width; x += width < 16 ? 1 : 16) {
      const U8x16 values = width < 16 ? U8x16{} + row[x] : simd::load<U8x16>(row + std::min(x, width - 16));
      lowest = simd::min(lowest, values);
      highest |= values;
    }
  }
  return {simd::anyLane(lowest == 0), simd::anyLane(highest)};
}

std::vector<int> numberPieces(std::span<const Run> runs, FunctionRef<bool(const Run&, const Run&)> joins) {
  // A union-find in which a run's parent always comes before it.
  std::vector<int> parent(runs.size());
  std::iota(parent.begin(), parent.end(), 0);
  const auto root = [&](int run) {
    while (parent[run] != run) run = parent[run] = parent[parent[run]];
    return run;
  };
  const int runCount = static_cast<int>(runs.size());
  for (int i = 0, first = 0; i < runCount; ++i) {
    const Run& run = runs[i];
    while (runs[first].y < run.y - 1 || (runs[first].y < run.y && runs[first].right < run.left)) ++first;
    for (int j = first; runs[j].y < run.y && runs[j].left <= run.right; ++j) {
      if (!joins(runs[j], run)) continue;
      const int a = root(i);
      const int b = root(j);
      parent[std::max(a, b)] = std::min(a, b);
    }
  }
  for (int i = 0, count = 0; i < runCount; ++i) parent[i] = parent[i] == i ? count++ : parent[parent[i]];
  return parent;
}

Pieces::Pieces(const MaskView& mask)
    : runs_(findRuns(mask)), pieceOfRun_(numberPieces(runs_, [](const Run&, const Run&) { return true; })) {
  for (const int piece : pieceOfRun_) count_ = std::max(count_, piece + 1);
}

std::vector<bool> Pieces::touching(const MaskView& other) const {
  std::vector<bool> touches(count_);
  for (size_t i = 0; i < runs_.size(); ++i) {
    const auto [y, left, right] = runs_[i];
    if (!touches[pieceOfRun_[i]]) touches[pieceOfRun_[i]] = skipValue(other.row(y), left, right, 0) < right;
  }
  return touches;
}

void Pieces::paintAllBut(const std::vector<bool>& kept, Mask& mask, uint8_t value) const {
  for (size_t i = 0; i < runs_.size(); ++i) {
    if (!kept[pieceOfRun_[i]]) mask.fill(runs_[i].bounds(), value);
  }
}

void keepPiecesTouching(Mask& mask, const MaskView& seeds) {
  const Pieces pieces(mask);
  pieces.paintAllBut(pieces.touching(seeds), mask, 0);
}

Mask inverted(Mask mask) {
  for (uint8_t& side : mask.data) side = side == 0 ? 255 : 0;
  return mask;
}

Mask dilated(const MaskView& mask, int radius) {
  Mask grown(mask.width, mask.height);
  for (const Run& run : findRuns(mask))
    grown.fill(run.bounds().grown(radius).intersection(mask.bounds()), 255);
  return grown;
}

}  // namespace histocut::detail
