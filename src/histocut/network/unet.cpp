// The wasm compiles this file for size.
#include "histocut/network/attention.hpp"
#include "histocut/network/convolution.hpp"
#include "histocut/network/features.hpp"

namespace histocut::detail::network {

/// The bytes of weights.bin, in a source file that cmake/embed.cmake writes.
std::span<const uint8_t> weightsFile();

namespace {

std::vector<Convolution> readLayers() {
  std::vector<Convolution> layers;
  for (std::span<const uint8_t> file = weightsFile(); !file.empty();) layers.emplace_back(file);
  return layers;
}

/// Adds each place of `coarse` to the four places of `fine` that it covers.
void addDoubled(Tensor& fine, const Tensor& coarse) {
  const int channels = fine.channels();
  for (int y = 0; y < fine.side(); ++y) {
    for (int x = 0; x < fine.side(); ++x) {
      int16_t* to = fine.at(x, y);
      const int16_t* from = coarse.at(x / 2, y / 2);
      for (int c = 0; c < channels; c += 8)
        simd::store(to + c,
                    simd::addSaturated(simd::load<simd::I16x8>(to + c), simd::load<simd::I16x8>(from + c)));
    }
  }
}

/// One run of the network of train/model.py. Each step takes the next layers of the file.
class Pass {
 public:
  Pass(const std::vector<Convolution>& layers, Team& team) : next_(layers.data()), team_(team) {}

  /// Each place of the result holds the log-odds of 2×2 pixels.
  Tensor run(const Tensor& input) {
    Tensor half = convolveRelu(input);
    Tensor quarter = residual(convolveRelu(half));
    Tensor eighth = residual(residual(convolveRelu(quarter)));
    const Tensor sixteenth = attention(residual(attention(attention(residual(convolveRelu(eighth))))));
    addDoubled(eighth, convolve(sixteenth));
    addDoubled(quarter, convolve(residual(eighth)));
    addDoubled(half, convolve(convolveRelu(quarter)));
    return convolve(convolveRelu(half));
  }

 private:
  Tensor convolve(const Tensor& x, const Tensor* addend = nullptr) {
    return (*next_++)(x, Activation::None, addend, team_);
  }
  Tensor convolveRelu(const Tensor& x, const Tensor* addend = nullptr) {
    return (*next_++)(x, Activation::Relu, addend, team_);
  }
  Tensor residual(const Tensor& x) { return convolveRelu(convolveRelu(x), &x); }
  Tensor attention(const Tensor& x) {
    const Tensor mixed = convolve(attend(convolve(x), team_), &x);
    return convolve(convolveRelu(mixed), &mixed);
  }

  const Convolution* next_;
  Team& team_;
};

}  // namespace

Plane<float> infer(const Question& question, Team& team) {
  static const std::vector<Convolution> layers = readLayers();
  const Tensor output = Pass(layers, team).run(features(question));
  Plane<float> logOdds(2 * output.side(), 2 * output.side());
  for (int y = 0; y < logOdds.height; ++y) {
    for (int x = 0; x < logOdds.width; ++x) {
      const int16_t value = output.at(x / 2, y / 2)[y % 2 * 2 + x % 2];
      logOdds(x, y) = static_cast<float>(value) / activationScale;
    }
  }
  return logOdds;
}

}  // namespace histocut::detail::network
