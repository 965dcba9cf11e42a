#include "histocut/image/label_marks.hpp"

#include <algorithm>

#include "histocut/image/marks.hpp"
#include "histocut/image/resample.hpp"

namespace histocut::detail {

LabelMarks::LabelMarks(std::vector<LabelledRun> runs) : runs_(std::move(runs)) {
  for (const auto& [run, value] : runs_) bounds_[value] = bounds_[value].hull(run.bounds());
  for (int value = 1; value < 256; ++value) {
    if (!bounds_[value].empty()) values_.push_back(value);
  }
}

Plane<uint8_t> LabelMarks::seenBy(uint8_t value, const Rect& area, int width, int height) const {
  Plane<uint8_t> marks(width, height);
  auto next =
      std::ranges::partition_point(runs_, [&](const LabelledRun& each) { return each.run.y < area.top; });
  for (; next != runs_.end() && next->run.y < area.bottom; ++next) {
    const Rect part = rescaledRect(next->run.bounds(), area, marks.bounds());
    const uint8_t mark = next->value == value ? objectMark : backgroundMark;
    for (int y = part.top; y < part.bottom; ++y) {
      for (int x = part.left; x < part.right; ++x) marks(x, y) |= mark;
    }
  }
  clearConflicts(marks);
  return marks;
}

LabelMarks LabelMarks::without(uint8_t value, const Rect& area) const {
  std::vector<LabelledRun> kept;
  for (const LabelledRun& each : runs_) {
    const Rect gone = each.value == value ? each.run.bounds().intersection(area) : Rect{};
    if (gone.empty()) {
      kept.push_back(each);
      continue;
    }
    const auto [y, left, right] = each.run;
    if (left < gone.left) kept.push_back({{y, left, gone.left}, value});
    if (gone.right < right) kept.push_back({{y, gone.right, right}, value});
  }
  return LabelMarks(std::move(kept));
}

LabelMarks LabelMarks::within(uint8_t value, const Rect& area) const {
  std::vector<LabelledRun> kept;
  for (const auto& [run, own] : runs_) {
    const Rect part = own == value ? run.bounds().intersection(area) : run.bounds();
    if (!part.empty()) kept.push_back({{run.y, part.left, part.right}, own});
  }
  return LabelMarks(std::move(kept));
}

}  // namespace histocut::detail
