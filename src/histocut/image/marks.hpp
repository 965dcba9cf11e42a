#pragma once

#include <cstdint>

#include "histocut/image/pyramid.hpp"
#include "histocut/image/strokes.hpp"

/// Planes that tie some pixels to the object or to the background.
namespace histocut::detail {

/// The bitwise or of all marks.
uint8_t marksPresent(const PlaneView<uint8_t>& marks);

/// 255 where `marks` is `mark`.
Mask whereMarked(Plane<uint8_t> marks, uint8_t mark);

/// Unmarks the reduced pixels that cover marks of both kinds.
void clearConflicts(Plane<uint8_t>& marks);

/// Gives each marked pixel its side.
void imposeMarks(Mask& mask, const Plane<uint8_t>& marks);

/// Marks as background the unmarked pixels that are transparent.
void markTransparent(Plane<uint8_t>& marks, const Pyramid& pyramid, const Window& window);

/// Marks as background the unmarked pixels of a window that touch none of these areas of the image.
void markOutside(Plane<uint8_t>& marks, const Window& window, std::span<const Rect> areas);

}  // namespace histocut::detail
