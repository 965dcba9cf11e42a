#include "histocut/stereo/view.hpp"

#include <algorithm>
#include <cmath>

#include "histocut/core/math.hpp"

namespace histocut::matching {
namespace {

template <int Channels>
void split(size_t count, const uint8_t* __restrict pixels, uint8_t* __restrict red, uint8_t* __restrict green,
           uint8_t* __restrict blue, uint8_t* __restrict blank) {
  for (size_t i = 0; i < count; ++i) {
    const uint8_t* const pixel = pixels + i * Channels;
    const uint8_t seen = Channels == 4 && pixel[Channels - 1] < 128 ? 0 : 255;
    red[i] = pixel[0] & seen;
    green[i] = pixel[1 % Channels] & seen;
    blue[i] = pixel[2 % Channels] & seen;
    blank[i] = 255 - seen;
  }
}

/// The view with change(plane) for each of its planes.
template <typename Change>
View transformed(const View& view, Change change) {
  return {{change(view.colour[0]), change(view.colour[1]), change(view.colour[2])},
          change(view.blank),
          view.isStriped};
}

View viewOf(const ImageView& image) {
  const Bytes empty(image.width, image.height);
  View view{{empty, empty, empty}, empty};
  (image.channels == 1   ? split<1>
   : image.channels == 3 ? split<3>
                         : split<4>)(empty.data.size(), image.data.data(), view.colour[0].row(0),
                                     view.colour[1].row(0), view.colour[2].row(0), view.blank.row(0));
  return view;
}

bool isGrey(const View& view) {
  return view.colour[0] == view.colour[1] && view.colour[1] == view.colour[2];
}

Bytes shrunkPlane(const Bytes& plane, int factor) {
  Bytes small(divideUp(plane.width, factor), divideUp(plane.height, factor));
  const int width = plane.width;
  std::vector<uint32_t> sums(width);
  for (int y = 0; y < small.height; ++y) {
    const int rows = std::min(factor, plane.height - y * factor);
    std::ranges::fill(sums, 0);
    for (int i = 0; i < rows; ++i) {
      const uint8_t* const __restrict row = plane.row(y * factor + i);
      uint32_t* const __restrict sum = sums.data();
      for (int x = 0; x < width; ++x) sum[x] += row[x];
    }
    for (int x = 0; x < small.width; ++x) {
      const int columns = std::min(factor, width - x * factor);
      uint32_t sum = rows * columns / 2;
      for (int i = 0; i < columns; ++i) sum += sums[x * factor + i];
      small(x, y) = sum / (rows * columns);
    }
  }
  return small;
}

}  // namespace

Pair pairOf(const ImageView& left, const ImageView& right) {
  Pair pair{viewOf(left), viewOf(right)};
  if (isGrey(pair.left) != isGrey(pair.right)) {
    for (View* view : {&pair.left, &pair.right}) view->colour.fill(greyOf(*view));
  }
  return pair;
}

Bytes greyOf(const View& view) {
  Bytes grey(view.width(), view.height());
  uint8_t* const __restrict out = grey.row(0);
  const uint8_t* const red = view.colour[0].row(0);
  const uint8_t* const green = view.colour[1].row(0);
  const uint8_t* const blue = view.colour[2].row(0);
  for (size_t i = 0, count = grey.data.size(); i < count; ++i) {
    out[i] = static_cast<uint16_t>(77 * red[i] + 150 * green[i] + 29 * blue[i] + 128) >> 8;
  }
  return grey;
}

Bytes padded(const Bytes& plane, int margin) {
  Bytes wide(plane.width + 2 * margin, plane.height + 2 * margin);
  for (int y = 0; y < wide.height; ++y) {
    const uint8_t* const row = plane.row(std::clamp(y - margin, 0, plane.height - 1));
    uint8_t* const middle = std::fill_n(wide.row(y), margin, row[0]);
    std::fill_n(std::copy_n(row, plane.width, middle), margin, row[plane.width - 1]);
  }
  return wide;
}

int shrinkFactor(const View& view, double pixels) {
  return static_cast<int>(std::ceil(std::sqrt(static_cast<double>(view.bounds().area()) / pixels)));
}

Pair shrunk(const Pair& pair, int factor) {
  const auto shrink = [factor](const Bytes& plane) {
    return factor == 1 ? plane : shrunkPlane(plane, factor);
  };
  return {transformed(pair.left, shrink), transformed(pair.right, shrink)};
}

Pair mirrored(const Pair& pair) {
  const auto mirror = mirrored<uint8_t>;
  return {transformed(pair.right, mirror), transformed(pair.left, mirror)};
}

View raised(const View& view, int rows) {
  return transformed(view, [rows](const Bytes& plane) {
    Bytes copy(plane.width, plane.height);
    for (int y = 0; y < plane.height; ++y) {
      std::copy_n(plane.row(std::clamp(y + rows, 0, plane.height - 1)), plane.width, copy.row(y));
    }
    return copy;
  });
}

void interpolate(const std::array<const uint8_t*, 4>& taps, float fraction, float offset, int count,
                 uint8_t* __restrict out) {
  const float t = fraction;
  // In 64ths, so that the sums fit 16 bits.
  const auto before = roundTo<int16_t>(32 * t * ((2 - t) * t - 1));
  const auto next = roundTo<int16_t>(32 * t * ((4 - 3 * t) * t + 1));
  const auto beyond = roundTo<int16_t>(32 * t * t * (t - 1));
  const auto here = static_cast<int16_t>(64 - before - next - beyond);
  const auto bias = roundTo<int16_t>(64 * std::clamp(offset, -64.0F, 64.0F) + 32);
  const auto [a, b, c, d] = taps;
  for (int i = 0; i < count; ++i) {
    const auto sum = static_cast<int16_t>(before * a[i] + here * b[i] + next * c[i] + beyond * d[i] + bias);
    out[i] = std::clamp<int16_t>(static_cast<int16_t>(sum >> 6), 0, 255);
  }
}

Bytes contrastOf(const View& view, int dx, int dy) {
  Bytes contrast(view.width(), view.height());
  const int count = view.width() - dx;
  for (const Bytes& channel : view.colour) {
    for (int y = 0; y + dy < view.height(); ++y) {
      uint8_t* const __restrict out = contrast.row(y);
      const uint8_t* const from = channel.row(y);
      const uint8_t* const to = channel.row(y + dy) + dx;
      for (int x = 0; x < count; ++x) {
        out[x] = std::max<uint8_t>(out[x], std::max(from[x], to[x]) - std::min(from[x], to[x]));
      }
    }
  }
  return contrast;
}

}  // namespace histocut::matching
