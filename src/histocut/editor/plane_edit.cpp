#include "histocut/editor/plane_edit.hpp"

#include <algorithm>
#include <functional>

#include "histocut/image/runs.hpp"

namespace histocut {

PlaneEdit::PlaneEdit(const Plane<uint8_t>& plane, const Plane<uint8_t>& patch, int left, int top) {
  Plane<uint8_t> difference = plane.crop(patch.bounds().shifted(left, top));
  std::ranges::transform(difference.data, patch.data, difference.data.begin(), std::bit_xor<uint8_t>());
  for (const Run& run : findEqualRuns(difference)) {
    flips_.push_back({top + run.y, left + run.left, left + run.right, difference(run.left, run.y)});
    bounds_ = bounds_.hull(run.bounds().shifted(left, top));
  }
}

void PlaneEdit::toggle(Plane<uint8_t>& plane) const noexcept {
  for (const auto [y, left, right, bits] : flips_) {
    uint8_t* row = plane.row(y);
    for (int x = left; x < right; ++x) row[x] ^= bits;
  }
}

}  // namespace histocut
