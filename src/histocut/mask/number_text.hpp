#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

/// Integers as text, in the code of COCO's compressed run lengths. A number is written in two's complement,
/// five bits to a character, lowest first. A sixth bit says that more follow, and the character is '0' plus
/// those six bits.
namespace histocut::detail {

void appendNumber(std::string& text, int32_t number);

class NumberReader {
 public:
  /// `name` is what error messages call the text. Both must outlive the reader.
  NumberReader(std::string_view name, std::string_view text) : name_(name), text_(text) {}

  bool atEnd() const { return at_ == text_.size(); }
  int64_t next();
  /// The same, but it rejects a number outside [low, high].
  int next(int64_t low, int64_t high);
  /// The length of a list that follows, which cannot exceed that of the remaining text.
  int nextCount() { return next(0, static_cast<int64_t>(text_.size() - at_)); }

 private:
  std::string_view name_;
  std::string_view text_;
  size_t at_ = 0;
};

}  // namespace histocut::detail
