// The wasm compiles this file for size.
#include "histocut/mask/number_text.hpp"

#include "histocut/core/error.hpp"

namespace histocut::detail {
namespace {

constexpr int firstCharacter = '0';
constexpr int digitBits = 5;
constexpr int digitMask = 0x1f;
constexpr int signBit = 0x10;
constexpr int moreBit = 0x20;
constexpr int maxDigits = 7;

}  // namespace

void appendNumber(std::string& text, int32_t number) {
  for (bool more = true; more;) {
    const int digit = number & digitMask;
    number >>= digitBits;
    more = number != ((digit & signBit) != 0 ? -1 : 0);
    text += static_cast<char>(firstCharacter + digit + (more ? moreBit : 0));
  }
}

int64_t NumberReader::next() {
  int64_t number = 0;
  for (int shift = 0; shift < maxDigits * digitBits; shift += digitBits) {
    if (atEnd()) failInvalid({name_, " ends in the middle of a number; it may be truncated"});
    const int code = static_cast<uint8_t>(text_[at_]) - firstCharacter;
    if (code < 0 || code > (moreBit | digitMask))
      failInvalid({name_, " has a character at index ", at_, " that is not between '0' and 'o'"});
    ++at_;
    number |= int64_t{code & digitMask} << shift;
    if ((code & moreBit) == 0) return number - (int64_t{code & signBit} << (shift + 1));
  }
  failInvalid({name_, " has a number of more than ", maxDigits, " characters before index ", at_});
}

int NumberReader::next(int64_t low, int64_t high) {
  const int64_t number = next();
  if (number < low || number > high)
    failInvalid({name_, " is damaged: the number before index ", at_, " is out of range"});
  return static_cast<int>(number);
}

}  // namespace histocut::detail
