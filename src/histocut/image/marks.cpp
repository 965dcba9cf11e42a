#include "histocut/image/marks.hpp"

#include <algorithm>

namespace histocut::detail {

uint8_t marksPresent(const PlaneView<uint8_t>& marks) {
  uint8_t present = 0;
  for (const uint8_t mark : marks.data) present |= mark;
  return present;
}

Mask whereMarked(Plane<uint8_t> marks, uint8_t mark) {
  for (uint8_t& value : marks.data) value = value == mark ? 255 : 0;
  return marks;
}

void clearConflicts(Plane<uint8_t>& marks) {
  for (uint8_t& mark : marks.data) mark = mark == (objectMark | backgroundMark) ? unmarked : mark;
}

void imposeMarks(Mask& mask, const Plane<uint8_t>& marks) {
  std::ranges::transform(mask.data, marks.data, mask.data.begin(), [](uint8_t side, uint8_t mark) -> uint8_t {
    return mark == objectMark ? 255 : mark == backgroundMark ? 0 : side;
  });
}

void markTransparent(Plane<uint8_t>& marks, const Pyramid& pyramid, const Window& window) {
  if (!pyramid.hasTransparency()) return;
  std::ranges::transform(marks.data, pyramid.read(window).data, marks.data.begin(),
                         [](uint8_t mark, uint32_t pixel) {
                           return mark == unmarked && pixel == transparent ? backgroundMark : mark;
                         });
}

void markOutside(Plane<uint8_t>& marks, const Window& window, std::span<const Rect> areas) {
  Plane<uint8_t> outside(marks.width, marks.height, backgroundMark);
  for (const Rect& area : areas) outside.fill(window.touching(area), unmarked);
  std::ranges::transform(marks.data, outside.data, marks.data.begin(),
                         [](uint8_t mark, uint8_t otherwise) { return mark == unmarked ? otherwise : mark; });
}

}  // namespace histocut::detail
