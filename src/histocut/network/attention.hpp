#pragma once

#include "histocut/core/team.hpp"
#include "histocut/network/tensor.hpp"

namespace histocut::detail::network {

/// Multi-head attention of every place to every other. Each place of `projected` holds all heads' queries,
/// then their keys, then their values.
Tensor attend(const Tensor& projected, Team& team);

}  // namespace histocut::detail::network
