#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

/// Checks on a caller's arrays. Their messages name the array and the index.
namespace histocut::detail {

/// `rule` says why the length must be so, as in "one for each edge".
void requireLength(std::string_view name, size_t length, size_t expected, std::string_view rule);

/// Rejects a value of `count` or more.
void requireIndices(std::string_view name, std::span<const uint32_t> indices, size_t count);

enum class Sign { Any, NotNegative };

/// Finite costs stay within this, so that no sum or product of two of them overflows.
inline constexpr double maxFiniteCost = 1e100;

/// Rejects NaN, −infinity and finite values past maxFiniteCost. Returns whether any is +infinity.
bool requireCosts(std::string_view name, std::span<const double> costs, Sign sign);

}  // namespace histocut::detail
