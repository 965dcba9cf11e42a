#include "histocut/stereo/features.hpp"

#include <algorithm>
#include <functional>

#include "histocut/image/runs.hpp"

namespace histocut::detail::matching {
namespace {

constexpr auto radius = 2;
constexpr int steepest = 12;
constexpr int deepestShade = 32;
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
    gradient[x] = 128 + std::clamp<int16_t>(sum, -cap, cap);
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

using Sums = Plane<uint16_t>;

/// Sums over squares of 2 · Radius + 1 values, with the border repeated. They must fit 16 bits.
template <int Radius>
Sums boxSums(const Sums& values) {
  const int width = values.width;
  Sums sums(width, values.height);
  std::vector<uint16_t> line(width + 2 * Radius);
  uint16_t* const __restrict columns = line.data() + Radius;
  const auto rowAt = [&](int y) { return values.row(std::clamp(y, 0, values.height - 1)); };
  for (int y = -Radius - 1; y < Radius; ++y)
    std::transform(columns, columns + width, rowAt(y), columns, std::plus());
  for (int y = 0; y < values.height; ++y) {
    const uint16_t* const entering = rowAt(y + Radius);
    const uint16_t* const leaving = rowAt(y - Radius - 1);
    for (int x = 0; x < width; ++x) columns[x] += entering[x] - leaving[x];
    std::fill_n(columns - Radius, Radius, columns[0]);
    std::fill_n(columns + width, Radius, columns[width - 1]);
    uint16_t* const __restrict out = sums.row(y);
    for (int x = 0; x < width; ++x) {
      uint16_t sum = 0;
      for (int i = -Radius; i <= Radius; ++i) sum += columns[x + i];
      out[x] = sum;
    }
  }
  return sums;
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

void addShade(Features& features) {
  Bytes& shade = features[Shade];
  Sums brightness(shade.width, shade.height);
  for (const Feature channel : {Red, Green, Blue})
    std::ranges::transform(brightness.data, features[channel].data, brightness.data.begin(), std::plus());
  const Sums near = boxSums<1>(brightness);
  const Sums wide = boxSums<4>(brightness);
  uint8_t* const __restrict out = shade.row(0);
  const uint16_t* const nearSums = near.row(0);
  const uint16_t* const wideSums = wide.row(0);
  for (size_t i = 0, count = shade.data.size(); i < count; ++i)
    out[i] |= 128 + std::clamp((9 * nearSums[i] - wideSums[i]) >> 5, -deepestShade, deepestShade);
}

Bytes plainnessOf(const Features& features) {
  Bytes plainness = features[Gradient];
  Sums slopes(plainness.width, plainness.height);
  std::ranges::transform(plainness.data, slopes.data.begin(),
                         [](uint8_t gradient) { return std::abs(gradient - 128); });
  // It rises by 4 for each level by which the mean gradient of 9×9 pixels is below 6.
  std::ranges::transform(boxSums<4>(slopes).data, plainness.data.begin(),
                         [](uint16_t sum) { return std::clamp((478 - sum) * 50 >> 10, 0, plainest); });
  return plainness;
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

}  // namespace histocut::detail::matching
