#include "histocut/image/marks.hpp"

#include <algorithm>

namespace histocut {

uint8_t marksPresent(const Plane<uint8_t>& marks) {
  uint8_t present = 0;
  for (const uint8_t mark : marks.data) present |= mark;
  return present;
}

Mask whereMarked(const Plane<uint8_t>& marks, uint8_t mark) {
  Mask mask = marks;
  for (uint8_t& value : mask.data) value = value == mark ? 255 : 0;
  return mask;
}

void clearConflicts(Plane<uint8_t>& marks) {
  for (uint8_t& mark : marks.data) mark = mark == (objectMark | backgroundMark) ? unmarked : mark;
}

void imposeMarks(Mask& mask, const Plane<uint8_t>& marks) {
  std::ranges::transform(mask.data, marks.data, mask.data.begin(), [](uint8_t side, uint8_t mark) -> uint8_t {
    return mark == objectMark ? 255 : mark == backgroundMark ? 0 : side;
  });
}

Plane<uint8_t> reduceMarks(const Plane<uint8_t>& marks, const Window& window) {
  Plane<uint8_t> reduced = gatherBits(marks, window);
  clearConflicts(reduced);
  return reduced;
}

void markTransparent(Plane<uint8_t>& marks, const Pyramid& pyramid, const Window& window) {
  if (!pyramid.hasTransparency()) return;
  std::ranges::transform(marks.data, pyramid.read(window).data, marks.data.begin(),
                         [](uint8_t mark, uint32_t pixel) {
                           return mark == unmarked && pixel == transparent ? backgroundMark : mark;
                         });
}

void markOutside(Plane<uint8_t>& marks, const Window& window, const Rect& area) {
  const Rect inside = window.touching(area);
  for (int y = 0; y < marks.height; ++y) {
    uint8_t* row = marks.row(y);
    if (y >= inside.top && y < inside.bottom) {
      std::replace(row, row + inside.left, unmarked, backgroundMark);
      std::replace(row + inside.right, row + marks.width, unmarked, backgroundMark);
    } else {
      std::replace(row, row + marks.width, unmarked, backgroundMark);
    }
  }
}

}  // namespace histocut
