#include "histocut/network/convolution.hpp"

#include <array>

namespace histocut::detail::network {
namespace {

using simd::F32x4;
using simd::I16x8;
using simd::U16x8;
using simd::U32x4;

/// The inner loop keeps the sums of this many places and channels in registers. The sums are signed, but are
/// held unsigned so that Winograd's intermediate values may wrap around.
constexpr int blockPlaces = 4;
constexpr int blockChannels = 8;
using ChannelSums = std::array<U32x4, 2>;
using Sums = std::array<ChannelSums, blockPlaces>;

/// A wasm engine first runs quickly compiled code, and replaces it function by function. Calling a small loop
/// through a volatile pointer keeps every optimiser from inlining it, so it is replaced within the first
/// call.
template <auto Function>
decltype(Function) volatile const outOfLine = Function;

const uint8_t* take(std::span<const uint8_t>& file, size_t count) {
  const uint8_t* bytes = file.data();
  file = file.subspan(count);
  return bytes;
}

std::vector<float> takeBfloats(std::span<const uint8_t>& file, int count, float factor) {
  std::vector<float> values(count);
  for (float& value : values)
    value = factor * std::bit_cast<float>(uint32_t{simd::load<uint16_t>(take(file, 2))} << 16);
  return values;
}

void unpack(const uint8_t* bytes, int bits, std::span<int16_t> weights) {
  using U8x8 [[gnu::vector_size(8)]] = uint8_t;
  for (int16_t* to = weights.data(); to != weights.data() + weights.size(); bytes += 16) {
    for (int shift = 16 - bits; shift >= 8; shift -= bits) {
      for (int half = 0; half < 16; half += 8, to += 8) {
        const auto wide = __builtin_convertvector(simd::load<U8x8>(bytes + half), U16x8);
        simd::store(to, std::bit_cast<I16x8>(wide << shift) >> (16 - bits));
      }
    }
  }
}

/// The inputs that a block of places multiplies by the same weights: `rows` stretches of `length` values.
struct Patch {
  const int16_t* first;
  int rows;
  int length;
  int toNextRow;
  int toNextPlace;
};

/// Most of the network's time is spent here. With `SumRows` there is one result, and otherwise one for each
/// row.
template <bool SumRows>
void multiply(const Patch& shared, const int16_t* weights, Sums* results) {
  const Patch patch = shared;
  Sums sums{};
  for (int row = 0; row < patch.rows; ++row) {
    const int16_t* input = patch.first + row * patch.toNextRow;
    for (const int16_t* end = input + patch.length; input != end; input += 4, weights += 4 * blockChannels) {
#pragma GCC unroll 2
      for (int pair = 0; pair < 2; ++pair) {
        const auto low = simd::load<I16x8>(weights + 16 * pair);
        const auto high = simd::load<I16x8>(weights + 16 * pair + 8);
#pragma GCC unroll 4
        for (int place = 0; place < blockPlaces; ++place) {
          const auto both = simd::load<uint32_t>(input + place * patch.toNextPlace + 2 * pair);
          const auto values = std::bit_cast<I16x8>(U32x4{} + both);
          sums[place][0] += std::bit_cast<U32x4>(simd::dotPairs(values, low));
          sums[place][1] += std::bit_cast<U32x4>(simd::dotPairs(values, high));
        }
      }
    }
    if constexpr (!SumRows) {
      results[row] = sums;
      sums = {};
    }
  }
  if constexpr (SumRows) *results = sums;
}

// Winograd's F(2×2, 3×3) gives 2×2 outputs from 16 products in place of 36 (Lavin and Gray 2016). Weights,
// inputs and products are each transformed along both axes. The weights' transform is doubled to keep them
// integers, so the sums come out exactly four times those of the direct method.
constexpr int products = 16;
constexpr float winogradGain = 4;

std::array<U16x8, 4> transformWeights(const std::array<U16x8, 3>& g) {
  return {g[0] + g[0], g[0] + g[1] + g[2], g[0] - g[1] + g[2], g[2] + g[2]};
}

std::array<U16x8, 4> transformInputs(const std::array<U16x8, 4>& d) {
  return {d[0] - d[2], d[1] + d[2], d[2] - d[1], d[1] - d[3]};
}

std::array<U32x4, 2> transformProducts(const std::array<U32x4, 4>& m) {
  return {m[0] + m[1] + m[2], m[1] - m[2] - m[3]};
}

/// Applies a transform to the columns and then the rows of the square that `get(row, column)` gives.
template <typename Vector, size_t From, size_t To>
[[gnu::always_inline]] inline void alongBothAxes(
    std::array<Vector, To> (&transform)(const std::array<Vector, From>&), auto get, auto put) {
  std::array<std::array<Vector, From>, To> rows;
#pragma GCC unroll 4
  for (size_t x = 0; x < From; ++x) {
    std::array<Vector, From> column;
#pragma GCC unroll 4
    for (size_t y = 0; y < From; ++y) column[y] = get(static_cast<int>(y), static_cast<int>(x));
    const std::array<Vector, To> result = transform(column);
#pragma GCC unroll 4
    for (size_t y = 0; y < To; ++y) rows[y][x] = result[y];
  }
#pragma GCC unroll 4
  for (size_t y = 0; y < To; ++y) {
    const std::array<Vector, To> result = transform(rows[y]);
#pragma GCC unroll 4
    for (size_t x = 0; x < To; ++x) put(static_cast<int>(y), static_cast<int>(x), result[x]);
  }
}

/// `tap` is the number of weights that a block of channels has at one place of the kernel.
void transformBlock(const int16_t* from, int tap, int16_t* to) {
  for (int i = 0; i < tap; i += 8) {
    alongBothAxes(
        transformWeights, [&](int y, int x) { return simd::load<U16x8>(from + (3 * y + x) * tap + i); },
        [&](int y, int x, U16x8 value) { simd::store(to + (4 * y + x) * tap + i, value); });
  }
}

std::vector<int16_t> winogradWeights(const std::vector<int16_t>& weights, int tap) {
  std::vector<int16_t> transformed(weights.size() / 9 * products);
  for (size_t block = 0; block < weights.size() / 9 / tap; ++block) {
    outOfLine<transformBlock>(&weights[block * 9 * tap], tap, &transformed[block * products * tap]);
  }
  return transformed;
}

}  // namespace

/// Turns sums into activations, and stores them.
class Convolution::Output {
 public:
  Output(const Convolution& layer, Tensor& tensor, Activation activation, const Tensor* addend)
      : scales_(layer.scales_.data()),
        biases_(layer.biases_.data()),
        values_(tensor.at(0, 0)),
        addend_(addend == nullptr ? nullptr : addend->at(0, 0)),
        channels_(tensor.channels()),
        rowLength_(tensor.rowLength()),
        floor_(activation == Activation::Relu ? I16x8{} : I16x8{} + int16_t{INT16_MIN}) {}

  [[gnu::always_inline]] void put(int x, int y, int channel, const ChannelSums& sums) const {
    const auto scaled = [&](int half) {
      return simd::toFloats(std::bit_cast<simd::I32x4>(sums[half])) *
                 simd::load<F32x4>(scales_ + channel + 4 * half) +
             simd::load<F32x4>(biases_ + channel + 4 * half);
    };
    const int at = y * rowLength_ + x * channels_ + channel;
    I16x8 values = toActivations(scaled(0), scaled(1));
    if (addend_ != nullptr) values = simd::addSaturated(values, simd::load<I16x8>(addend_ + at));
    simd::store(values_ + at, simd::max(values, floor_));
  }

 private:
  const float* scales_;
  const float* biases_;
  int16_t* values_;
  const int16_t* addend_;
  int channels_;
  int rowLength_;
  I16x8 floor_;
};

Convolution::Convolution(std::span<const uint8_t>& file)
    : outputs_(simd::load<uint16_t>(take(file, 2))),
      inputs_(simd::load<uint16_t>(take(file, 2))),
      size_(*take(file, 1)),
      stride_(*take(file, 1)) {
  const int bits = *take(file, 1);
  scales_ = takeBfloats(file, outputs_, usesWinograd() ? 1 / winogradGain : 1);
  biases_ = takeBfloats(file, outputs_, activationScale);
  weights_.resize(static_cast<size_t>(outputs_) * inputs_ * size_ * size_);
  outOfLine<unpack>(take(file, weights_.size() * bits / 8), bits, weights_);
  if (usesWinograd()) weights_ = winogradWeights(weights_, inputs_ * blockChannels);
}

bool Convolution::usesWinograd() const {
  return size_ == 3 && stride_ == 1;
}

void Convolution::direct(const Tensor& input, int top, const Output& shared) const {
  const Output output = shared;
  Patch patch{nullptr, size_, size_ * inputs_, input.rowLength(), stride_ * inputs_};
  for (int channel = 0; channel < outputs_; channel += blockChannels) {
    for (int y = top; y < top + 4; ++y) {
      for (int x = 0; x < input.side() / stride_; x += blockPlaces) {
        Sums sums;
        patch.first = input.at(x * stride_ - size_ / 2, y * stride_ - size_ / 2);
        outOfLine<multiply<true>>(patch, &weights_[channel * size_ * size_ * inputs_], &sums);
#pragma GCC unroll 4
        for (int place = 0; place < blockPlaces; ++place) output.put(x + place, y, channel, sums[place]);
      }
    }
  }
}

/// A block's four places are four tiles of 2×2 outputs.
void Convolution::winograd(const Tensor& input, int top, const Output& shared) const {
  const Output output = shared;
  const int inputs = inputs_;
  const int rowLength = input.rowLength();
  std::vector<int16_t> transformed(products * blockPlaces * inputs);
  const Patch patch{transformed.data(), products, inputs, blockPlaces * inputs, inputs};
  for (int left = 0; left < input.side(); left += 4) {
    for (int tile = 0; tile < blockPlaces; ++tile) {
      const int16_t* from = input.at(left + tile % 2 * 2 - 1, top + tile / 2 * 2 - 1);
      int16_t* to = &transformed[tile * inputs];
      for (int c = 0; c < inputs; c += 8) {
        alongBothAxes(
            transformInputs,
            [&](int y, int x) { return simd::load<U16x8>(from + y * rowLength + x * inputs + c); },
            [&](int y, int x, U16x8 value) { simd::store(to + (4 * y + x) * patch.toNextRow + c, value); });
      }
    }
    for (int channel = 0; channel < outputs_; channel += blockChannels) {
      std::array<Sums, products> sums;
      outOfLine<multiply<false>>(patch, &weights_[channel * products * inputs], sums.data());
      for (int tile = 0; tile < blockPlaces; ++tile) {
        std::array<ChannelSums, 4> places;
#pragma GCC unroll 2
        for (int half = 0; half < 2; ++half) {
          alongBothAxes(
              transformProducts, [&](int y, int x) { return sums[4 * y + x][tile][half]; },
              [&](int y, int x, U32x4 value) { places[2 * y + x][half] = value; });
        }
#pragma GCC unroll 4
        for (int i = 0; i < 4; ++i)
          output.put(left + tile % 2 * 2 + i % 2, top + tile / 2 * 2 + i / 2, channel, places[i]);
      }
    }
  }
}

Tensor Convolution::operator()(const Tensor& input, Activation activation, const Tensor* addend,
                               Team& team) const {
  Tensor result(input.side() / stride_, outputs_);
  const Output output(*this, result, activation, addend);
  team.forEach(result.side() / 4, [&](int strip, int) {
    usesWinograd() ? winograd(input, 4 * strip, output) : direct(input, 4 * strip, output);
  });
  return result;
}

}  // namespace histocut::detail::network
