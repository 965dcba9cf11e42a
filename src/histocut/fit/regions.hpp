#pragma once

#include <cstdint>

#include "histocut/core/plane.hpp"

namespace histocut::detail {

/// Numbers the 8-connected pieces of equal label from 1, in reading order. Label 0 stays 0.
Plane<uint32_t> numberRegions(const PlaneView<uint16_t>& labels);

}  // namespace histocut::detail
