#include "histocut/editor/plane_edit.hpp"

#include <algorithm>
#include <functional>

namespace histocut::detail {

PlaneEdit::PlaneEdit(const Plane<uint8_t>& plane, const Patch& patch) {
  Plane<uint8_t> difference = plane.crop(patch.area);
  std::ranges::transform(difference.data, patch.values.data, difference.data.begin(),
                         std::bit_xor<uint8_t>());
  flips_ = findEqualRuns(difference);
  for (auto& [run, bits] : flips_)
    run = {run.y + patch.area.top, run.left + patch.area.left, run.right + patch.area.left};
}

PlaneEdit::PlaneEdit(NumberReader& reader, const Rect& plane) : flips_(reader.nextCount()) {
  const auto after = [&](int last, int low, int high) { return last + reader.next(low - last, high - last); };
  LabelledRun last{};
  for (LabelledRun& flip : flips_) {
    flip.run.y = after(last.run.y, last.run.y, plane.bottom - 1);
    // Runs are in reading order and never overlap, which bounds the time that an edit takes.
    flip.run.left = after(last.run.left, flip.run.y == last.run.y ? last.run.right : 0, plane.right - 1);
    flip.run.right = after(last.run.right, flip.run.left + 1, plane.right);
    flip.value = after(last.value, 1, 255);
    last = flip;
  }
}

void PlaneEdit::write(std::string& text) const {
  appendNumber(text, static_cast<int>(flips_.size()));
  LabelledRun last{};
  for (const LabelledRun& flip : flips_) {
    appendNumber(text, flip.run.y - last.run.y);
    appendNumber(text, flip.run.left - last.run.left);
    appendNumber(text, flip.run.right - last.run.right);
    appendNumber(text, flip.value - last.value);
    last = flip;
  }
}

void PlaneEdit::toggle(Plane<uint8_t>& plane) const noexcept {
  for (const auto [run, bits] : flips_) {
    for (uint8_t& value : std::span(plane.row(run.y) + run.left, run.right - run.left)) value ^= bits;
  }
}

Rect PlaneEdit::bounds() const {
  Rect bounds;
  for (const LabelledRun& flip : flips_) bounds = bounds.hull(flip.run.bounds());
  return bounds;
}

}  // namespace histocut::detail
