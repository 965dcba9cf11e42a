#include "histocut/matte/tile.hpp"

namespace histocut::detail::matting {
namespace {

using simd::I32x4;

struct Quad {
  I32x4 pixels{};
  F32x4 alpha{};
};

Quad readQuad(const Level& level, int x, int y) {
  if (x < 0 || y < 0 || y >= level.height()) return {};
  if (x + 4 <= level.width()) {
    return {simd::load<I32x4>(level.pixel(x, y)), simd::loadBytesAsFloats(&level.alpha(x, y))};
  }
  Quad quad;
  for (int lane = 0; x + lane < level.width(); ++lane) {
    quad.pixels[lane] = simd::load<int32_t>(level.pixel(x + lane, y));
    quad.alpha[lane] = level.alpha(x + lane, y);
  }
  return quad;
}

}  // namespace

void Tile::read(const Level& level, int left, int top) {
  area = Rect{left, top, left + size, top + size}.intersection(level.alpha.bounds());
  quads.clear();
  for (int y = -rimRows; y < area.height() + rimRows; ++y) {
    for (int x = -4; x < area.width() + 4; x += 4) {
      const Quad quad = readQuad(level, left + x, top + y);
      const int at = indexOf(x, y);
      for (int c = 0; c < 3; ++c)
        colour[c].set(at, simd::toFloats(quad.pixels >> (8 * c) & 255) * (1.0F / 255));
      alpha.set(at, quad.alpha * (1.0F / 255));
      const I32x4 roles = quad.pixels >> 24;
      visible.set(at, simd::toFloats(-(roles != 0)));
      const I32x4 open = area.contains(left + x, top + y) ? roles & role::unknown : I32x4{};
      unknown.set(at, simd::toFloats(open));
      if (!simd::anyLane(open)) continue;
      quads.push_back(at);
      quadRoles[at / 4] = roles;
    }
  }
}

void Tile::write(Level& level) const {
  for (const int at : quads) {
    const int offset = at - indexOf(0, 0);
    uint8_t* bytes = &level.alpha(area.left + offset % stride, area.top + offset / stride);
    const I32x4 rounded = __builtin_convertvector(simd::clamp(alpha[at], 0, 1) * 255 + 0.5F, I32x4);
    for (int lane = 0; lane < 4; ++lane) {
      if (unknown.values[at + lane] != 0) bytes[lane] = rounded[lane];
    }
  }
}

}  // namespace histocut::detail::matting
