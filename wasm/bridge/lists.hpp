#pragma once

#include "bridge/bridge.hpp"

namespace histocut::wasm {

/// A plain array, for the few numbers of a vector or a matrix.
inline Reply listOf(std::span<const double> numbers) {
  Reply list = Reply::list();
  for (const double number : numbers) list.push(number);
  return list;
}

}  // namespace histocut::wasm
