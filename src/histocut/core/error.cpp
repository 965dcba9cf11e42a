#include "histocut/core/error.hpp"

#include <array>
#include <cmath>
#include <cstdio>

namespace histocut {
namespace {

/// Spelled as JavaScript does, since most messages are read there.
std::string spell(double number) {
  if (std::isnan(number)) return "NaN";
  if (std::isinf(number)) return number < 0 ? "-Infinity" : "Infinity";
  std::array<char, 32> digits{};
  std::snprintf(digits.data(), digits.size(), "%.15g", number);
  return digits.data();
}

}  // namespace

void fail(ErrorCode code, std::initializer_list<MessagePart> message) {
  std::string joined;
  for (const MessagePart& part : message) {
    if (part.isNumber) {
      joined += spell(part.number);
    } else {
      joined += part.text;
    }
  }
  throw Error(code, std::move(joined));
}

void requireInRange(std::string_view name, double value, double low, double high) {
  if (value >= low && value <= high) return;
  failInvalid({name, " is ", value, "; it must be between ", low, " and ", high});
}

}  // namespace histocut
