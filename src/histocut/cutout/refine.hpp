#pragma once

#include "histocut/cutout/scene.hpp"

namespace histocut {

/// Solves the boundary of a mask again, in small tiles, after it has come from the next coarser level. The
/// mask covers the window and obeys the marks. The graphs' memory is constant, and their time follows the
/// boundary.
Mask refine(const Pyramid& pyramid, const Window& window, Mask mask, const Plane<uint8_t>& marks,
            const Adjustments& user, Team& team, const Progress& progress);

/// The share of progress for refining one level: each costs twice the one before.
inline Progress levelShare(const Progress& progress, int level) {
  return progress.part(1.0 / (2 << level), 1.0 / (1 << level));
}

}  // namespace histocut
