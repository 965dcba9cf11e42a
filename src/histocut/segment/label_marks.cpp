#include "histocut/segment/label_marks.hpp"

#include <algorithm>

#include "histocut/image/marks.hpp"

namespace histocut {

LabelMarks::LabelMarks(const Plane<uint8_t>& marks) {
  for (const Run& run : findEqualRuns(marks)) {
    const uint8_t value = marks(run.left, run.y);
    runs_.push_back({run, value});
    bounds_[value] = bounds_[value].hull(run.bounds());
  }
  for (int value = 1; value < 256; ++value) {
    if (!bounds_[value].empty()) values_.push_back(value);
  }
}

Plane<uint8_t> LabelMarks::seenBy(uint8_t value, const Window& window) const {
  Plane<uint8_t> marks(window.width(), window.height());
  const Rect covered = magnified(window.area, window.level);
  auto next =
      std::ranges::partition_point(runs_, [&](const LabelledRun& each) { return each.run.y < covered.top; });
  for (; next != runs_.end() && next->run.y < covered.bottom; ++next) {
    const Rect part = window.touching(next->run.bounds());
    if (part.empty()) continue;
    const uint8_t mark = next->value == value ? objectMark : backgroundMark;
    uint8_t* row = marks.row(part.top);
    for (int x = part.left; x < part.right; ++x) row[x] |= mark;
  }
  clearConflicts(marks);
  return marks;
}

void LabelMarks::paintOver(Plane<uint8_t>& labels) const {
  for (const LabelledRun& each : runs_) labels.fill(each.run.bounds(), each.value);
}

}  // namespace histocut
