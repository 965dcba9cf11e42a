#include "histocut/core/order.hpp"

#include <algorithm>
#include <bit>
#include <vector>

namespace histocut::detail {

void sortRising(std::span<uint64_t> keys) {
  std::ranges::sort(keys);
}

void sortRising(std::span<double> values) {
  // Doubles order as their bits do once the sign is flipped, and for negative ones the rest too.
  constexpr uint64_t sign = uint64_t{1} << 63;
  std::vector<uint64_t> keys(values.size());
  std::ranges::transform(values, keys.begin(), [](double value) {
    const auto bits = std::bit_cast<uint64_t>(value);
    return bits >= sign ? ~bits : bits | sign;
  });
  sortRising(keys);
  std::ranges::transform(keys, values.begin(),
                         [](uint64_t key) { return std::bit_cast<double>(key >= sign ? key ^ sign : ~key); });
}

double valueOfRank(std::span<double> values, size_t rank) {
  std::ranges::nth_element(values, values.begin() + static_cast<ptrdiff_t>(rank));
  return values[rank];
}

}  // namespace histocut::detail
