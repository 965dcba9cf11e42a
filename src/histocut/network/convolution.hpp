#pragma once

#include <span>

#include "histocut/core/team.hpp"
#include "histocut/network/tensor.hpp"

namespace histocut::detail::network {

enum class Activation { None, Relu };

/// Integer weights, with a scale and a bias for each output channel.
class Convolution {
 public:
  /// Takes one layer from the front of a file of weights. train/weights_file.py describes the format.
  explicit Convolution(std::span<const uint8_t>& file);

  /// `addend`, if given, is added before the activation. The result's side must be a multiple of 4.
  Tensor operator()(const Tensor& input, Activation activation, const Tensor* addend, Team& team) const;

 private:
  class Output;

  bool usesWinograd() const;
  /// These two compute the four rows of the output from `top` on.
  void direct(const Tensor& input, int top, const Output& output) const;
  void winograd(const Tensor& input, int top, const Output& output) const;

  int outputs_;
  int inputs_;
  int size_;
  int stride_;
  std::vector<float> scales_;
  std::vector<float> biases_;
  std::vector<int16_t> weights_;
};

}  // namespace histocut::detail::network
