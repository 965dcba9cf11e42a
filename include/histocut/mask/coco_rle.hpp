#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "histocut/core/plane.hpp"

/// COCO's run-length encoding. Runs go down each column in turn and alternate, background first.
namespace histocut {

struct CocoRle {
  int height = 0;
  int width = 0;
  std::string counts;  ///< The compressed form, byte for byte what pycocotools writes.
};

CocoRle toCocoRle(const MaskView& mask);

/// Rejects a string that is malformed, or whose runs do not cover the size exactly.
Mask fromCocoRle(const CocoRle& rle);

/// The uncompressed form, which COCO uses for crowds. The lengths are doubles, as in JSON, and must be whole.
Mask fromCocoRuns(int height, int width, std::span<const double> counts);

}  // namespace histocut
