#pragma once

#include <cstdint>
#include <vector>

#include "histocut/core/plane.hpp"

namespace histocut {

/// A change to a plane of bytes, as runs of flipped bits. Applying it twice undoes it, and its size follows
/// the outline of what changed, so a long history on a large photo stays small.
class PlaneEdit {
 public:
  PlaneEdit() = default;
  /// The change that would put `patch` into `plane` with its top left corner at (left, top).
  PlaneEdit(const Plane<uint8_t>& plane, const Plane<uint8_t>& patch, int left, int top);

  void toggle(Plane<uint8_t>& plane) const noexcept;
  const Rect& bounds() const { return bounds_; }

 private:
  struct Flip {
    int y;
    int left;
    int right;
    uint8_t bits;
  };
  std::vector<Flip> flips_;
  Rect bounds_;
};

}  // namespace histocut
