#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "histocut/image/runs.hpp"
#include "histocut/mask/number_text.hpp"

namespace histocut::detail {

/// Part of a plane that covers the image.
struct Patch {
  Plane<uint8_t> values;
  Rect area;
};

/// A change to a plane of bytes, as runs of flipped bits. Applying it twice undoes it, and its size follows
/// the outline of what changed, so a long history on a large photo stays small.
class PlaneEdit {
 public:
  /// The change that would put a patch into a plane.
  PlaneEdit(const Plane<uint8_t>& plane, const Patch& patch);
  /// Reads what `write` wrote, and rejects runs outside the plane.
  PlaneEdit(NumberReader& reader, const Rect& plane);

  void write(std::string& text) const;
  void toggle(Plane<uint8_t>& plane) const noexcept;
  Rect bounds() const;

 private:
  std::vector<LabelledRun> flips_;
};

}  // namespace histocut::detail
