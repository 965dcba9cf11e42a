#include "histocut/network/attention.hpp"

#include <algorithm>
#include <array>

#include "histocut/core/math.hpp"

namespace histocut::detail::network {

using simd::F32x4;

Tensor attend(const Tensor& projected, Team& team) {
  constexpr int heads = 4;
  constexpr int keyWidth = 16;
  constexpr int valueWidth = 32;
  constexpr float scoreScale =
      1 / (activationScale * activationScale * 4);  // 4 is the square root of keyWidth.
  const int side = projected.side();
  const int places = side * side;
  Tensor output(side, heads * valueWidth);
  team.forEach(heads, [&](int head, int) {
    // Keys are laid out by channel and values by place, so that both products run along rows.
    std::vector<float> keys(keyWidth * places);
    std::vector<float> values(places * valueWidth);
    for (int place = 0; place < places; ++place) {
      const int16_t* all = projected.at(place % side, place / side);
      for (int c = 0; c < keyWidth; ++c) keys[c * places + place] = all[(heads + head) * keyWidth + c];
      std::copy_n(all + 2 * heads * keyWidth + head * valueWidth, valueWidth, &values[place * valueWidth]);
    }
    std::vector<float> shares(places);
    for (int place = 0; place < places; ++place) {
      std::array<float, keyWidth> query;
      std::copy_n(projected.at(place % side, place / side) + head * keyWidth, keyWidth, query.begin());
      F32x4 highest = F32x4{} - 1e30F;
      for (int other = 0; other < places; other += 4) {
        F32x4 scores{};
#pragma GCC unroll 16
        for (int c = 0; c < keyWidth; ++c) scores += query[c] * simd::load<F32x4>(&keys[c * places + other]);
        highest = simd::max(highest, scores);
        simd::store(&shares[other], scores);
      }
      const float peak = std::max({highest[0], highest[1], highest[2], highest[3]});
      // The floor keeps the products below from becoming denormal, which is slow.
      for (float& share : shares) share = quickExp(std::max((share - peak) * scoreScale, -30.0F));

      float total = 0;
      std::array<F32x4, valueWidth / 4> sums{};
      for (int other = 0; other < places; ++other) {
        total += shares[other];
#pragma GCC unroll 8
        for (int i = 0; i < valueWidth / 4; ++i)
          sums[i] += shares[other] * simd::load<F32x4>(&values[other * valueWidth + 4 * i]);
      }
      int16_t* to = output.at(place % side, place / side) + head * valueWidth;
#pragma GCC unroll 4
      for (int i = 0; i < valueWidth / 4; i += 2)
        simd::store(to + 4 * i, toActivations(sums[i] / total, sums[i + 1] / total));
    }
  });
  return output;
}

}  // namespace histocut::detail::network
