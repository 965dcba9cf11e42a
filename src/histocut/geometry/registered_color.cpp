// The wasm compiles this file for size.
#include "histocut/geometry/registered_color.hpp"

#include <algorithm>
#include <cstdlib>

#include "histocut/core/error.hpp"
#include "histocut/image/pyramid.hpp"

namespace histocut::detail {

void requireRegisteredColor(const ImageView& color, int depthWidth, int depthHeight) {
  requireImage("color", color, maxColorPixels);
  const int64_t skew = std::abs(int64_t{color.width} * depthHeight - int64_t{color.height} * depthWidth);
  // On a tiny image a pixel is too much to allow.
  if (skew <= std::max({color.width, color.height, depthWidth, depthHeight}) &&
      50 * skew <= int64_t{color.width} * depthHeight)
    return;
  failInvalid({"color is ", color.width, "×", color.height, " and depth is ", depthWidth, "×", depthHeight,
               "; they must show the same view, and so have the same shape"});
}

Pixels registeredColor(const ImageView& color, int depthWidth, int depthHeight) {
  int level = 0;
  while (color.width >> (level + 1) >= depthWidth && color.height >> (level + 1) >= depthHeight) ++level;
  Team alone(1);
  const Pixels halved = Pyramid(color, alone).read({level, atLevel(color.bounds(), level)});
  const auto centre = [level](int64_t at, int64_t from, int64_t to) {
    return static_cast<int>((2 * at + 1) * from / (2 * to)) >> level;
  };
  std::vector<int> columns(depthWidth);
  for (int x = 0; x < depthWidth; ++x) columns[x] = centre(x, color.width, depthWidth);
  Pixels pixels(depthWidth, depthHeight);
  for (int y = 0; y < depthHeight; ++y) {
    const uint32_t* const row = halved.row(centre(y, color.height, depthHeight));
    std::ranges::transform(columns, pixels.row(y), [row](int column) { return row[column]; });
  }
  return pixels;
}

}  // namespace histocut::detail
