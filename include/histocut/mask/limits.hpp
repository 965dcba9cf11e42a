#pragma once

#include <cstdint>
#include <string_view>

#include "histocut/core/image.hpp"
#include "histocut/core/plane.hpp"

namespace histocut {

/// The largest mask that is encoded, decoded or traced.
constexpr int64_t maxMaskPixels = 400'000'000;

inline void requireMask(std::string_view name, const MaskView& mask) {
  requireSize(name, mask.width, mask.height, maxMaskPixels);
  requireOnePerPixel(name, mask.data.size(), mask.width, mask.height);
}

}  // namespace histocut
