#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <limits>
#include <random>
#include <span>
#include <vector>

#include "histocut/core/image.hpp"
#include "histocut/core/plane.hpp"

namespace histocut::fuzz {

/// Turns a fuzzer's bytes into arguments that are mostly valid, so that most calls reach the solvers. Past
/// the end it reads zeros, which choose the plainest value.
class Input {
 public:
  explicit Input(std::span<const uint8_t> bytes) : bytes_(bytes) {}

  int byte() { return next_ < bytes_.size() ? bytes_[next_++] : 0; }
  int below(int count) { return byte() % count; }
  bool oneIn(int count) { return below(count) == count - 1; }
  std::span<const uint8_t> rest() const { return bytes_.subspan(next_); }

  /// From 0 to `usual`, or now and then an extreme.
  double number(double usual) {
    constexpr double infinity = std::numeric_limits<double>::infinity();
    constexpr double nan = std::numeric_limits<double>::quiet_NaN();
    constexpr std::array extremes{-1.0, 1e-300, 1e-9, 1e6, -1e9, 2147483647.0, 1e30, 1e100, infinity, nan};
    const int choice = byte();
    return choice < 246 ? usual * choice / 245 : extremes[choice - 246];
  }

  /// From `low` to `high`, or now and then an extreme.
  int integer(int low, int high) {
    using Limits = std::numeric_limits<int>;
    constexpr std::array extremes{-1, 0, 256, 1 << 24, Limits::min(), Limits::max()};
    const int choice = byte();
    return choice < 250 ? low + choice % (high - low + 1) : extremes[choice - 250];
  }

  template <typename Option, typename Value>
  void maybe(Option& option, Value value) {
    if (oneIn(4)) option = value;
  }

  int side() { return oneIn(16) ? 1 + byte() : 1 + below(40); }

  /// Blocks of values below `levels` with noise, since the solvers look for regions.
  template <typename T>
  Plane<T> plane(int width, int height, int levels) {
    std::minstd_rand random(1 + byte());
    const int block = 1 + below(24);
    const int noise = below(4) * below(64);
    Plane<uint32_t> blocks(width / block + 1, height / block + 1);
    for (uint32_t& value : blocks.data) value = random() % levels;
    Plane<T> result(width, height);
    for (int y = 0; y < height; ++y) {
      for (int x = 0; x < width; ++x) {
        const uint32_t value = blocks(x / block, y / block) + random() % (1 + noise * levels / 256);
        result(x, y) = static_cast<T>(std::min<uint32_t>(value, levels - 1));
      }
    }
    return result;
  }

  Image image(int width, int height) {
    constexpr std::array kinds{3, 1, 4};
    const int channels = kinds[below(3)];
    Image result{std::vector<uint8_t>(static_cast<size_t>(width) * height * channels), width, height,
                 channels};
    for (int channel = 0; channel < channels; ++channel) {
      const auto values = plane<uint8_t>(width, height, channel == 3 ? 2 : 1 + (255 - byte())).data;
      for (size_t i = 0; i < values.size(); ++i) {
        result.data[i * channels + channel] = channel == 3 ? 255 * values[i] : values[i];
      }
    }
    return result;
  }

  Image image() {
    const int width = side();
    return image(width, side());
  }

  std::vector<double> numbers(size_t count, double usual) {
    std::minstd_rand random(1 + byte());
    std::vector<double> values(count);
    for (double& value : values) value = usual * static_cast<double>(random() % 17) / 16;
    for (int edits = below(4); edits > 0 && count > 0; --edits) {
      const size_t index = byte() % count;
      values[index] = number(usual);
    }
    return values;
  }

  std::vector<uint32_t> indices(size_t count, int bound) {
    std::minstd_rand random(1 + byte());
    std::vector<uint32_t> values(count);
    for (uint32_t& value : values) value = random() % bound;
    if (count > 0) values[0] = integer(0, bound - 1);
    return values;
  }

 private:
  std::span<const uint8_t> bytes_;
  size_t next_ = 0;
};

/// Calls the entry point that the bytes choose. It may refuse its input; any other exception is a fault, and
/// so is a result that breaks the entry point's promises.
/// @return Whether the call was answered and not refused.
bool callEntryPoint(std::span<const uint8_t> bytes);

}  // namespace histocut::fuzz
