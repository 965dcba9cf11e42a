#include "bridge/bridge.hpp"

#include <array>
#include <new>
#include <stdexcept>
#include <string>

#include "histocut/core/error.hpp"

namespace histocut::wasm {

using emscripten::val;

Request Request::operator[](const char* key) const {
  return {value_[key], key};
}

Request Request::at(size_t index) const {
  return {value_[index], name_};
}

size_t Request::length() const {
  return (*this)["length"].as<size_t>();
}

double Request::number() const {
  return value_.as<double>();
}

int Request::indexIn(std::initializer_list<std::string_view> names) const {
  const std::string given = text();
  std::string known;
  int index = 0;
  for (const std::string_view name : names) {
    if (name == given) return index;
    known.append(index++ == 0 ? "'" : ", '").append(name).append("'");
  }
  failInvalid({name_, " is '", given, "'; it must be one of ", known});
}

bool Request::isSameKind(const val& array) const {
  return value_["constructor"].strictlyEquals(array["constructor"]);
}

void Request::copyTo(const val& view) const {
  view.call<void>("set", value_);
}

Request Request::part(size_t first, size_t count) const {
  return {value_.call<val>("subarray", first, first + count), name_};
}

Photo Request::image() const {
  const Request data = (*this)["data"];
  const size_t length = data.length();
  Photo photo{{{}, (*this)["width"].as<int>(), (*this)["height"].as<int>()},
              std::make_unique_for_overwrite<uint8_t[]>(length)};
  photo.data = {photo.bytes.get(), length};
  data.copyTo(val(emscripten::memory_view<uint8_t>(length, photo.bytes.get())));
  const auto pixels = static_cast<size_t>(photo.bounds().area());
  photo.channels = static_cast<int>(pixels == 0 ? 0 : length / pixels);
  return photo;
}

std::string Request::text() const {
  return value_.as<std::string>();
}

std::vector<Point> Request::points() const {
  const auto coordinates = array<double>();
  std::vector<Point> points(coordinates.size() / 2);
  for (size_t i = 0; i < points.size(); ++i) points[i] = {coordinates[2 * i], coordinates[2 * i + 1]};
  return points;
}

Stroke Request::stroke() const {
  return {(*this)["label"].as<int>(), (*this)["radius"].as<double>(), (*this)["points"].points()};
}

std::vector<Stroke> Request::strokes() const {
  std::vector<Stroke> all(*this ? length() : 0);
  for (size_t i = 0; i < all.size(); ++i) all[i] = at(i).stroke();
  return all;
}

std::vector<uint8_t> Request::marks(const ImageView& image) const {
  // The core takes an empty array for none.
  if (*this) requireOnePerPixel(name_, length(), image.width, image.height);
  return array<uint8_t>();
}

Reply::Reply() : value_(val::object()) {}
Reply::Reply(double number) : value_(number) {}
Reply::Reply(bool truth) : value_(truth) {}
Reply::Reply(const char* text) : value_(val::u8string(text)) {}

Reply::Reply(const Energy& energy) : Reply() {
  set("total", energy.total());
  if (energy.data) set("data", *energy.data);
  if (energy.smoothness) set("smoothness", *energy.smoothness);
  if (energy.histogram) set("histogram", *energy.histogram);
  if (energy.volume) set("volume", *energy.volume);
  if (energy.labels) set("labels", *energy.labels);
}

Reply::Reply(const Convergence& convergence) : Reply() {
  static constexpr std::array stops{"exact", "converged", "max-iterations"};
  Reply trace = list();
  for (const double total : convergence.trace) trace.push(total);
  set("energy", convergence.energy);
  set("iterations", convergence.iterations());
  set("stop", stops[static_cast<size_t>(convergence.stop)]);
  set("trace", trace);
}

Reply::Reply(const Matte& matte) : Reply() {
  set("alpha", matte.alpha.data);
  set("pixels", matte.image.data);
}

Reply Reply::list() {
  return Reply(val::array());
}

Reply Reply::null() {
  return Reply(val::null());
}

Reply& Reply::set(const char* key, const Reply& value) {
  value_.set(key, value.value_);
  return *this;
}

Reply& Reply::push(const Reply& value) {
  value_.call<void>("push", value.value_);
  return *this;
}

val Reply::copyOf(const val& view) {
  return view.call<val>("slice");
}

val invoke(Function function, const val& request, const val& proceed) {
  static constexpr std::array codes{"invalid-input", "too-large", "unsupported"};
  static constexpr const char* outOfMemory = "the input is too large for the memory that WebAssembly can get";
  struct Cancelled {};
  Reply outcome;
  try {
    const ProgressCallback onProgress = [&](double fraction) {
      if (!proceed(fraction).isTrue()) throw Cancelled{};
    };
    onProgress(0);
    return outcome.set("value", function({request, "request"}, onProgress)).value();
  } catch (const Cancelled&) {
    return outcome.value();
  } catch (const Error& error) {
    outcome.set("code", codes[static_cast<size_t>(error.code())]).set("message", error.what());
  } catch (const std::bad_alloc&) {
    outcome.set("code", "too-large").set("message", outOfMemory);
  } catch (const std::length_error&) {
    outcome.set("code", "too-large").set("message", outOfMemory);
  }
  return outcome.value();
}

}  // namespace histocut::wasm
