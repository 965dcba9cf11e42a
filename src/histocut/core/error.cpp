// The wasm compiles this file for size.
#include "histocut/core/error.hpp"

#include <cmath>
#include <cstdint>

namespace histocut {
namespace {

/// digits · 10^exponent
struct Decimal {
  std::string digits;
  int exponent = 0;
};

/// A positive number to 15 digits. Powers of ten are exact up to 10^22, so it is scaled in few roundings.
Decimal toDecimal(double number) {
  int exponent = 0;
  for (; number >= 1e37; exponent += 22) number /= 1e22;
  for (; number < 1e-8; exponent -= 22) number *= 1e22;
  double down = 1;
  double up = 1;
  for (; number / down >= 1e15; ++exponent) down *= 10;
  for (; number * up < 1e14; --exponent) up *= 10;
  auto digits = static_cast<uint64_t>(std::rint(number / down * up));
  for (; digits % 10 == 0; ++exponent) digits /= 10;
  return {std::to_string(digits), exponent};
}

/// Spelled as JavaScript does, since most messages are read there. snprintf would add 4 kB to each download.
std::string spell(double number) {
  if (std::isnan(number)) return "NaN";
  if (number == 0) return "0";
  std::string sign = number < 0 ? "-" : "";
  if (std::isinf(number)) return sign.append("Infinity");
  auto [digits, exponent] = toDecimal(std::abs(number));
  const int point = static_cast<int>(digits.size()) + exponent;
  if (point > 21 || point < -5) {
    if (digits.size() > 1) digits.insert(1, ".");
    digits.append(point > 0 ? "e+" : "e").append(std::to_string(point - 1));
  } else if (exponent >= 0) {
    digits.append(exponent, '0');
  } else if (point > 0) {
    digits.insert(point, ".");
  } else {
    sign.append("0.").append(-point, '0');
  }
  return sign.append(digits);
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
