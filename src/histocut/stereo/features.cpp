#include "histocut/stereo/features.hpp"

#include <algorithm>

#include "histocut/image/runs.hpp"

namespace histocut::matching {
namespace {

constexpr int radius = 2;
constexpr int side = 2 * radius + 1;

void appendBit(int count, const uint8_t* centre, const uint8_t* neighbour, uint8_t* __restrict bits) {
  for (int x = 0; x < count; ++x) bits[x] = bits[x] + bits[x] + (neighbour[x] < centre[x]);
}

void sobelRow(int count, const uint8_t* above, const uint8_t* row, const uint8_t* below,
              uint8_t* __restrict gradient) {
  for (int x = 0; x < count; ++x) {
    const auto sum = static_cast<int16_t>(above[x + 1] - above[x - 1] + 2 * (row[x + 1] - row[x - 1]) +
                                          below[x + 1] - below[x - 1]);
    gradient[x] = std::clamp<int16_t>(static_cast<int16_t>(sum >> 1), -128, 127) + 128;
  }
}

}  // namespace

Features featuresOf(const View& view) {
  const int width = view.width();
  const Bytes grey = padded(greyOf(view), radius);
  const Bytes empty(width, view.height());
  Features features{empty,          empty,          empty,          empty,
                    view.colour[0], view.colour[1], view.colour[2], dilated(view.blank, radius)};
  for (int y = 0; y < view.height(); ++y) {
    const uint8_t* const centre = &grey(radius, y + radius);
    for (int i = 0, bit = 0; i < side * side; ++i) {
      const uint8_t* const neighbour = &grey(i % side, y + i / side);
      if (neighbour != centre) appendBit(width, centre, neighbour, features[Census0 + bit++ / 8].row(y));
    }
    sobelRow(width, centre - grey.width, centre, centre + grey.width, features[Gradient].row(y));
  }
  return features;
}

}  // namespace histocut::matching
