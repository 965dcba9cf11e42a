#pragma once

#include "histocut/network/network.hpp"
#include "histocut/network/tensor.hpp"

namespace histocut::detail::network {

/// The network's input, as train/features.py defines it.
Tensor features(const Question& question);

}  // namespace histocut::detail::network
