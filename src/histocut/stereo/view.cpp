#include "histocut/stereo/view.hpp"

#include <algorithm>
#include <cmath>

#include "histocut/core/math.hpp"
#include "histocut/image/pixels.hpp"

namespace histocut::detail::matching {
namespace {

void split(int count, const uint32_t* __restrict pixels, uint8_t* __restrict red, uint8_t* __restrict green,
           uint8_t* __restrict blue, uint8_t* __restrict blank) {
  for (int i = 0; i < count; ++i) {
    red[i] = channelOf(pixels[i], 0);
    green[i] = channelOf(pixels[i], 1);
    blue[i] = channelOf(pixels[i], 2);
    blank[i] = pixels[i] == transparent ? 255 : 0;
  }
}

/// The view with change(plane) for each of its planes.
template <typename Change>
View transformed(const View& view, Change change) {
  return {{change(view.colour[0]), change(view.colour[1]), change(view.colour[2])},
          change(view.blank),
          view.isStriped};
}

/// Rectification leaves black where a view has no pixels. Along each side, the runs of black that start there
/// count as blank if many lines have one, and it ends more abruptly than a shadow does.
void blankBlackBorders(View& view) {
  constexpr int black = 3;
  constexpr int lit = 16;
  const int width = view.width();
  const int height = view.height();
  const auto brightest = [&](int at) {
    return std::max({view.colour[0].data[at], view.colour[1].data[at], view.colour[2].data[at]});
  };
  const auto blankSide = [&](int first, int lineStep, int lines, int step, int length) {
    std::vector<int> runs(lines);
    int started = 0;
    int abrupt = 0;
    for (int line = 0; line < lines; ++line) {
      const int start = first + line * lineStep;
      int& run = runs[line];
      while (run < length && brightest(start + run * step) <= black) ++run;
      if (run == 0 || run + 1 >= length) continue;
      ++started;
      abrupt += brightest(start + (run + 1) * step) >= lit;
    }
    if (5 * abrupt < lines || 3 * abrupt < 2 * started) return;
    for (int line = 0; line < lines; ++line) {
      for (int i = 0; i < runs[line]; ++i) view.blank.data[first + line * lineStep + i * step] = 255;
    }
  };
  blankSide(0, width, height, 1, width);
  blankSide(width - 1, width, height, -1, width);
  blankSide(0, 1, width, width, height);
  blankSide((height - 1) * width, 1, width, -width, height);
}

/// Whether even and odd columns differ in how often they are brighter than their neighbours.
bool hasStripes(const Bytes& grey) {
  int64_t balance = 0;
  int64_t count = 0;
  for (int y = 0; y < grey.height; y += 8) {
    const uint8_t* const row = grey.row(y);
    for (int x = 1; x + 2 < grey.width; x += 2, ++count) {
      balance += (2 * row[x] > row[x - 1] + row[x + 1]) - (2 * row[x + 1] > row[x] + row[x + 2]);
    }
  }
  return count >= 1000 && 8 * std::abs(balance) > count;
}

View viewOf(const ImageView& image) {
  const Bytes empty(image.width, image.height);
  View view{{empty, empty, empty}, empty};
  std::vector<uint32_t> row(image.width);
  for (int y = 0; y < image.height; ++y) {
    readRow(image, 0, y, image.width, row.data());
    split(image.width, row.data(), view.colour[0].row(y), view.colour[1].row(y), view.colour[2].row(y),
          view.blank.row(y));
  }
  blankBlackBorders(view);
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
  pair.left.isStriped = pair.right.isStriped =
      hasStripes(pair.left.colour[1]) && hasStripes(pair.right.colour[1]);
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

View cropped(const View& view, const Rect& area) {
  const Rect inside = area.intersection(view.bounds());
  const auto crop = [&](const Bytes& plane) {
    Bytes part(area.width(), area.height(), &plane == &view.blank ? 255 : 0);
    part.paste(plane.crop(inside), inside.left - area.left, inside.top - area.top);
    return part;
  };
  return transformed(view, crop);
}

Pair mirrored(const Pair& pair) {
  const auto mirror = mirrored<uint8_t>;
  return {transformed(pair.right, mirror), transformed(pair.left, mirror)};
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

}  // namespace histocut::detail::matching
