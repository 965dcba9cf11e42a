#include "histocut/stereo/features.hpp"

#include <algorithm>

#include "histocut/image/runs.hpp"

namespace histocut::matching {
namespace {

constexpr auto radius = 2;
constexpr int steepest = 10;
constexpr int side = 2 * radius + 1;

void appendBit(int count, const uint8_t* centre, const uint8_t* neighbour, uint8_t* __restrict bits) {
  for (int x = 0; x < count; ++x) bits[x] = bits[x] + bits[x] + (neighbour[x] < centre[x]);
}

void sobelRow(int count, const uint8_t* above, const uint8_t* row, const uint8_t* below,
              uint8_t* __restrict gradient) {
  const auto cap = static_cast<int16_t>(steepest);
  for (int x = 0; x < count; ++x) {
    const auto sum = static_cast<int16_t>(above[x + 1] - above[x - 1] + 2 * (row[x + 1] - row[x - 1]) +
                                          below[x + 1] - below[x - 1]);
    gradient[x] = 128 + std::clamp<int16_t>(static_cast<int16_t>(sum >> 1), -cap, cap);
  }
}

Bytes withoutStripes(const Bytes& grey) {
  Bytes smooth = grey;
  for (int y = 0; y < grey.height; ++y) {
    for (int x = 1; x + 1 < grey.width; ++x)
      smooth(x, y) = (grey(x - 1, y) + 2 * grey(x, y) + grey(x + 1, y) + 2) / 4;
  }
  return smooth;
}

}  // namespace

Features featuresOf(const View& view) {
  const int width = view.width();
  const Bytes sharp = padded(greyOf(view), radius);
  const Bytes grey = view.isStriped ? withoutStripes(sharp) : sharp;
  const Bytes empty(width, view.height());
  Features features{empty,          empty,          empty,          empty,
                    view.colour[0], view.colour[1], view.colour[2], dilated(view.blank, radius)};
  for (int y = 0; y < view.height(); ++y) {
    const uint8_t* const centre = &grey(radius, y + radius);
    for (int i = 0, bit = 0; i < side * side; ++i) {
      const uint8_t* const neighbour = &grey(i % side, y + i / side);
      if (neighbour != centre) appendBit(width, centre, neighbour, features[Census0 + bit++ / 8].row(y));
    }
    sobelRow(width, &sharp(radius, y + radius - 1), &sharp(radius, y + radius),
             &sharp(radius, y + radius + 1), features[Gradient].row(y));
  }
  return features;
}

Support supportOf(const View& view, int least) {
  using namespace simd;
  const int width = view.width();
  // The wide margin leaves room for whole vectors.
  constexpr int margin = 16 + radius;
  const std::array colour{padded(view.colour[0], margin), padded(view.colour[1], margin),
                          padded(view.colour[2], margin)};
  const int stride = colour[0].width;
  Support support;
  support.fill(Bytes(width, view.height()));
  for (Bytes& bits : support) bits.data.resize(bits.data.size() + 16);
  for (int y = 0; y < view.height(); ++y) {
    for (int x = 0; x < width; x += 16) {
      std::array<U8x16, 32> gaps{};
      for (const Bytes& channel : colour) {
        const uint8_t* const centre = &channel(x + margin, y + margin);
        for (int bit = 0; bit < 24; ++bit) {
          const int i = bit < 12 ? bit : bit + 1;
          const U8x16 neighbour = load<U8x16>(centre + (i / side - radius) * stride + i % side - radius);
          gaps[bit] = max(gaps[bit], absoluteDifference(neighbour, load<U8x16>(centre)));
        }
      }
      const auto meanOfEight = [&](int i) {
        return average(average(average(gaps[i], gaps[i + 1]), average(gaps[i + 2], gaps[i + 3])),
                       average(average(gaps[i + 4], gaps[i + 5]), average(gaps[i + 6], gaps[i + 7])));
      };
      const U8x16 limit =
          max(average(average(meanOfEight(0), meanOfEight(16)), meanOfEight(8)), splatByte(least));
      for (int byte = 0; byte < 3; ++byte) {
        U8x16 bits{};
        for (int bit = 0; bit < 8; ++bit) bits = bits + bits - U8x16(gaps[8 * byte + bit] <= limit);
        store(&support[byte](x, y), bits);
      }
    }
  }
  return support;
}

}  // namespace histocut::matching
