#pragma once

#include <exception>
#include <initializer_list>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

namespace histocut {

enum class ErrorCode { InvalidInput, TooLarge, Unsupported };

/// Every failure that a caller can cause. The message names the argument, its value and the rule.
class Error : public std::exception {
 public:
  Error(ErrorCode code, std::string message) : code_(code), message_(std::move(message)) {}
  ErrorCode code() const noexcept { return code_; }
  const char* what() const noexcept override { return message_.c_str(); }

 private:
  ErrorCode code_;
  std::string message_;
};

/// A word or a number in an error message. Streams and std::format would double the size of the wasm.
struct MessagePart {
  MessagePart(const char* words) : text(words) {}
  MessagePart(std::string_view words) : text(words) {}
  MessagePart(const std::string& words) : text(words) {}
  template <typename Number>
    requires std::is_arithmetic_v<Number>
  MessagePart(Number value) : number(static_cast<double>(value)), isNumber(true) {}

  std::string_view text;
  double number = 0;
  bool isNumber = false;
};

/// Throws an Error whose message is the parts joined.
[[noreturn]] void fail(ErrorCode code, std::initializer_list<MessagePart> message);

[[noreturn]] inline void failInvalid(std::initializer_list<MessagePart> message) {
  fail(ErrorCode::InvalidInput, message);
}

/// Rejects NaN and anything outside [low, high].
void requireInRange(std::string_view name, double value, double low, double high);

}  // namespace histocut
