#pragma once

#include <ctime>

namespace bench {

/// The processor time that a call takes.
template <typename Call>
double milliseconds(const Call& call) {
  const std::clock_t start = std::clock();
  call();
  return 1000.0 * static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
}

}  // namespace bench
