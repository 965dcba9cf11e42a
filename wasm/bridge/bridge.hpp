#pragma once

#include <emscripten/bind.h>
#include <emscripten/val.h>

#include <cstddef>
#include <initializer_list>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "histocut/core/convergence.hpp"
#include "histocut/core/image.hpp"
#include "histocut/core/plane.hpp"
#include "histocut/core/progress.hpp"
#include "histocut/image/strokes.hpp"
#include "histocut/matte/matte.hpp"

/// What the files in bindings/ are written with. Every function there turns one Request into one Reply.
namespace histocut::wasm {

/// A copy of a request's image. An Image would be zeroed first, which takes half as long as the copy.
struct Photo : ImageView {
  std::unique_ptr<uint8_t[]> bytes;
};

/// A value from JavaScript, whose shape and types the TypeScript has checked. It may be undefined.
class Request {
 public:
  Request(emscripten::val value, const char* name) : value_(std::move(value)), name_(name) {}

  Request operator[](const char* key) const;
  Request at(size_t index) const;
  explicit operator bool() const { return !value_.isUndefined(); }
  size_t length() const;

  /// A number or a boolean.
  template <typename T>
  T as() const {
    return static_cast<T>(number());
  }

  /// Leaves `option` at its default if the value is undefined.
  template <typename T>
  void readInto(T& option) const {
    if (*this) option = as<T>();
  }
  template <typename T>
  void readInto(std::optional<T>& option) const {
    if (*this) option = as<T>();
  }

  /// Reads a string as an enumerator. `names` are in the enumeration's order.
  template <typename Enum>
  void readInto(Enum& option, std::initializer_list<std::string_view> names) const {
    if (*this) option = static_cast<Enum>(indexIn(names));
  }

  /// Whether this is a typed array of T.
  template <typename T>
  bool holds() const {
    return isSameKind(emscripten::val(emscripten::memory_view<T>(0, nullptr)));
  }

  /// Copies a typed array in bulk, converting its values if they are not T. Undefined gives no values.
  template <typename T>
  std::vector<T> array() const {
    if (!*this) return {};
    std::vector<T> values(length());
    copyTo(emscripten::val(emscripten::memory_view<T>(values.size(), values.data())));
    return values;
  }

  /// Copies a part of a typed array, from index `first` on.
  template <typename T>
  void readPart(size_t first, std::span<T> values) const {
    part(first, values.size())
        .copyTo(emscripten::val(emscripten::memory_view<T>(values.size(), values.data())));
  }

  /// From { data, width, height }, which is also how masks arrive.
  template <typename T>
  Plane<T> plane() const {
    Plane<T> copy;
    copy.data = (*this)["data"].array<T>();
    copy.width = (*this)["width"].as<int>();
    copy.height = (*this)["height"].as<int>();
    return copy;
  }

  std::string text() const;
  Photo image() const;
  /// From a Float64Array of x and y in turn.
  std::vector<Point> points() const;
  Stroke stroke() const;
  /// Undefined gives no strokes.
  std::vector<Stroke> strokes() const;
  /// The `marks` of an image. Undefined gives none; an array must have a value for each pixel.
  std::vector<uint8_t> marks(const ImageView& image) const;

 private:
  double number() const;
  int indexIn(std::initializer_list<std::string_view> names) const;
  bool isSameKind(const emscripten::val& array) const;
  Request part(size_t first, size_t count) const;
  void copyTo(const emscripten::val& view) const;

  emscripten::val value_;
  const char* name_;
};

/// A value for JavaScript: an object unless it is made from something else.
class Reply {
 public:
  Reply();
  Reply(double number);
  template <typename Integer>
    requires std::is_integral_v<Integer>
  Reply(Integer number) : Reply(static_cast<double>(number)) {}
  Reply(bool truth);
  Reply(const char* text);
  /// A typed array that owns a copy of the values.
  template <typename T>
  Reply(std::span<const T> values)
      : value_(copyOf(emscripten::val(emscripten::memory_view<T>(values.size(), values.data())))) {}
  template <typename T>
  Reply(const std::vector<T>& values) : Reply(std::span<const T>(values)) {}
  /// { total, ...the terms that apply }
  Reply(const Energy& energy);
  /// { energy, iterations, stop, trace }
  Reply(const Convergence& convergence);
  /// { alpha, pixels }
  Reply(const Matte& matte);

  /// A plain array, to push to.
  static Reply list();
  static Reply null();

  Reply& set(const char* key, const Reply& value);
  Reply& push(const Reply& value);

  const emscripten::val& value() const { return value_; }

 private:
  explicit Reply(emscripten::val value) : value_(std::move(value)) {}
  static emscripten::val copyOf(const emscripten::val& view);

  emscripten::val value_;
};

using Function = Reply (*)(const Request& request, const ProgressCallback& onProgress);

/// Gives { value }, or { code, message } for an Error or a lack of memory, or {} once `proceed`, which is
/// called with each fraction done, has answered false.
emscripten::val invoke(Function function, const emscripten::val& request, const emscripten::val& proceed);

/// Makes `function` callable from the TypeScript. Use it inside EMSCRIPTEN_BINDINGS.
///
/// A file such as fit.cpp may expose `fitLimits`, an object of numbers. The build reads it, so that the
/// TypeScript can refuse an input before it has loaded or copied anything. A module that keeps objects
/// between calls exposes `holdsState`, so that its instance is not dropped while idle.
template <Function function>
void expose(const char* name) {
  emscripten::function(
      name, +[](const emscripten::val& request, const emscripten::val& proceed) {
        return invoke(function, request, proceed);
      });
}

}  // namespace histocut::wasm
