#include "histocut/flow/capacity_ranges.hpp"

#include <algorithm>
#include <limits>
#include <string_view>

#include "histocut/core/array_checks.hpp"
#include "histocut/core/error.hpp"
#include "histocut/core/math.hpp"
#include "histocut/core/simd_lanes.hpp"

namespace histocut::detail {
namespace {

using F64x2 [[gnu::vector_size(16)]] = double;
using I64x2 = decltype(F64x2{} < F64x2{});

constexpr double infinity = std::numeric_limits<double>::infinity();

/// Widens `range` by some values, and returns whether all are capacities.
bool scan(const double* values, size_t count, CapacityRange& range) {
  std::array<F64x2, 2> largest{};
  I64x2 wrong{};
  I64x2 infinite{};
  I64x2 fraction{};
  const auto take = [&](F64x2& most, F64x2 pair) {
    const I64x2 isInfinite = pair == infinity;
    wrong |= ~(pair >= 0);
    infinite |= isInfinite;
    fraction |= (pair < 0x1p52) & (pair + 0x1p52 - 0x1p52 != pair);
    most = simd::max(most, F64x2(I64x2(pair) & ~isInfinite));
  };
  size_t i = 0;
  for (; i + 4 <= count; i += 4) {
    take(largest[0], simd::load<F64x2>(values + i));
    take(largest[1], simd::load<F64x2>(values + i + 2));
  }
  for (; i < count; ++i) take(largest[0], F64x2{values[i], 0});
  range.largest = std::max({range.largest, largest[0][0], largest[0][1], largest[1][0], largest[1][1]});
  range.hasInfinity |= simd::anyLane(infinite);
  range.hasFractions |= simd::anyLane(fraction);
  return !simd::anyLane(wrong) && range.largest <= maxFiniteCost;
}

/// Names the first wrong value of a part that has one.
[[noreturn]] void refuse(std::string_view name, const Numbers& numbers, size_t first, size_t count) {
  std::vector<double> scratch;
  const double* values = numbers.part(first, count, scratch);
  const double* wrong = std::find_if(values, values + count, [](double value) {
    return value != infinity && !(value >= 0 && value <= maxFiniteCost);
  });
  constexpr const char* rule = "; it must be from 0 to ";
  if (numbers.isUniform()) failInvalid({name, " is ", *wrong, rule, maxFiniteCost, ", or Infinity"});
  failInvalid({name, "[", first + (wrong - values), "] is ", *wrong, rule, maxFiniteCost, ", or Infinity"});
}

void check(std::string_view name, const Numbers& numbers, Team& team, CapacityRange& range) {
  struct Share {
    CapacityRange range;
    bool isValid = true;
  };
  constexpr size_t shareLength = 32 * Numbers::partLength;
  std::vector<Share> shares(divideUp(numbers.size(), shareLength));
  Team alone(1);
  (numbers.isShareable() ? team : alone).forEach(static_cast<int>(shares.size()), [&](int index, int) {
    std::vector<double> scratch;
    Share share;
    const size_t end = std::min((index + 1) * shareLength, numbers.size());
    for (size_t first = index * shareLength; first < end; first += Numbers::partLength) {
      const size_t count = std::min(Numbers::partLength, end - first);
      share.isValid &= scan(numbers.part(first, count, scratch), count, share.range);
    }
    shares[index] = share;
  });
  for (size_t index = 0; index < shares.size(); ++index) {
    const size_t first = index * shareLength;
    if (!shares[index].isValid) refuse(name, numbers, first, std::min(shareLength, numbers.size() - first));
    range.largest = std::max(range.largest, shares[index].range.largest);
    range.hasInfinity |= shares[index].range.hasInfinity;
    range.hasFractions |= shares[index].range.hasFractions;
  }
}

}  // namespace

CapacityRanges checkCapacities(const Numbers& source, const Numbers& sink, const Numbers& capacity,
                               const std::optional<Numbers>& reverseCapacity, Team& team) {
  CapacityRanges ranges;
  check("source", source, team, ranges.terminals);
  check("sink", sink, team, ranges.terminals);
  check("capacity", capacity, team, ranges.edges);
  if (reverseCapacity) check("reverseCapacity", *reverseCapacity, team, ranges.edges);
  return ranges;
}

}  // namespace histocut::detail
