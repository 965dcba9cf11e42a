#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "histocut/core/image.hpp"
#include "histocut/core/plane.hpp"
#include "histocut/core/progress.hpp"
#include "histocut/image/strokes.hpp"

namespace histocut {

/// Working memory is about 9 bytes a pixel, the result included.
constexpr int64_t maxMattePixels = 120'000'000;

/// Give one of `mask` and `trimap`, of the image's size.
struct MatteOptions {
  /// A hard cut-out. Alpha is estimated in a band around its boundary.
  MaskView mask{};
  /// 0 is background, 255 object, and anything else is to be estimated. Without object pixels the rest is
  /// background, and the reverse; a trimap with neither is rejected.
  PlaneView<uint8_t> trimap{};
  /// With a mask, one a pixel or empty. Alpha is 0 at `backgroundMark` and 255 at `objectMark`, and is
  /// estimated at `hairMark` however far that is from the boundary.
  std::span<const uint8_t> marks{};
  std::vector<Stroke> strokes{};  ///< Painted over `marks`, in order.
  std::optional<int> threads{};   ///< By default one for each core, up to 8. It never changes the result.
  ProgressCallback onProgress{};
};

struct Matte {
  Plane<uint8_t> alpha;  ///< Never more than the image's own alpha.
  Image image;           ///< RGBA, not premultiplied, with the background's colour removed; 0 where alpha is.
};

/// Soft alpha for hair, fur and blurred edges.
Matte matte(const ImageView& image, const MatteOptions& options);

}  // namespace histocut
