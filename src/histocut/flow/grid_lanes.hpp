#pragma once

#include <array>
#include <cstdint>
#include <utility>

#include "histocut/core/simd_lanes.hpp"

namespace histocut::detail::grid {

inline constexpr int lanes = 8;

/// Eight integers of 16, 32 or 64 bits. They are held as 128-bit parts, because GCC compares and shuffles
/// wider vectors one lane at a time. A comparison gives all ones in the lanes where it holds.
template <typename Value>
struct Lanes {
  using Part [[gnu::vector_size(16)]] = Value;
  static constexpr int partCount = sizeof(Value) / 2;
  static constexpr int partLanes = lanes / partCount;

  Part parts[partCount];

  /// From makePart(i), where i is a compile-time constant.
  template <typename MakePart>
  [[gnu::always_inline]] static Lanes of(MakePart makePart) {
    return [&]<int... I>(std::integer_sequence<int, I...>) __attribute__((always_inline)) {
      return Lanes{{Part(makePart(std::integral_constant<int, I>()))...}};
    }(std::make_integer_sequence<int, partCount>());
  }

  [[gnu::always_inline]] static Lanes all(Value value) {
    return of([&](int) { return Part{} + value; });
  }

  /// Widens the result of a 16-bit comparison.
  [[gnu::always_inline]] static Lanes where(simd::I16x8 holds) {
    return of([&](auto i) {
      constexpr int first = decltype(i)::value * partLanes;
      constexpr int n = partCount;
      return __builtin_shufflevector(holds, holds, first, first + 1 / n, first + 2 / n, first + 3 / n,
                                     first + 4 / n, first + 5 / n, first + 6 / n, first + 7 / n);
    });
  }

  /// Narrows the result of a comparison to 16 bits.
  [[gnu::always_inline]] simd::I16x8 narrowed() const {
    const auto join = [](auto low, auto high) { return simd::narrow(simd::I32x4(low), simd::I32x4(high)); };
    if constexpr (partCount == 1) return simd::I16x8(parts[0]);
    if constexpr (partCount == 2) return join(parts[0], parts[1]);
    if constexpr (partCount == 4) return join(join(parts[0], parts[1]), join(parts[2], parts[3]));
  }

  /// Bit i is lane i of a comparison.
  [[gnu::always_inline]] unsigned bits() const { return simd::laneBits(narrowed()); }

  Value operator[](int lane) const { return simd::load<Value>(bytes() + lane * sizeof(Value)); }
  void set(int lane, Value value) { simd::store(bytes() + lane * sizeof(Value), value); }

  [[gnu::always_inline]] friend Lanes operator+(Lanes a, Lanes b) {
    return of([&](int i) { return a.parts[i] + b.parts[i]; });
  }
  [[gnu::always_inline]] friend Lanes operator-(Lanes a, Lanes b) {
    return of([&](int i) { return a.parts[i] - b.parts[i]; });
  }
  [[gnu::always_inline]] friend Lanes operator&(Lanes a, Lanes b) {
    return of([&](int i) { return a.parts[i] & b.parts[i]; });
  }
  [[gnu::always_inline]] friend Lanes operator|(Lanes a, Lanes b) {
    return of([&](int i) { return a.parts[i] | b.parts[i]; });
  }
  [[gnu::always_inline]] friend Lanes operator>(Lanes a, Lanes b) {
    return of([&](int i) { return a.parts[i] > b.parts[i]; });
  }
  [[gnu::always_inline]] friend Lanes operator<(Lanes a, Lanes b) { return b > a; }
  [[gnu::always_inline]] friend Lanes min(Lanes a, Lanes b) {
    return of([&](int i) { return simd::min(a.parts[i], b.parts[i]); });
  }
  [[gnu::always_inline]] friend Lanes max(Lanes a, Lanes b) {
    return of([&](int i) { return simd::max(a.parts[i], b.parts[i]); });
  }
  /// Only 16-bit lanes saturate. Wider ones are given room enough not to overflow.
  [[gnu::always_inline]] friend Lanes addSaturated(Lanes a, Lanes b) {
    if constexpr (partCount == 1) return {simd::addSaturated(a.parts[0], b.parts[0])};
    return a + b;
  }
  /// The lanes of `a` where a comparison holds, and of `b` elsewhere.
  [[gnu::always_inline]] friend Lanes select(Lanes holds, Lanes a, Lanes b) {
    return of([&](int i) { return (holds.parts[i] & a.parts[i]) | (~holds.parts[i] & b.parts[i]); });
  }

  /// Each lane's left neighbour, from its own block and the one before.
  [[gnu::always_inline]] friend Lanes leftOf(Lanes before, Lanes own) {
    return of([&](int i) {
      return slide<partLanes - 1>(i > 0 ? own.parts[i - 1] : before.parts[partCount - 1], own.parts[i]);
    });
  }

  /// Each lane's right neighbour, from its own block and the one after.
  [[gnu::always_inline]] friend Lanes rightOf(Lanes own, Lanes after) {
    return of(
        [&](int i) { return slide<1>(own.parts[i], i + 1 < partCount ? own.parts[i + 1] : after.parts[0]); });
  }

 private:
  const char* bytes() const { return reinterpret_cast<const char*>(parts); }
  char* bytes() { return reinterpret_cast<char*>(parts); }

  /// One part's worth of two parts side by side, from lane `First` on.
  template <int First>
  [[gnu::always_inline]] static Part slide(Part low, Part high) {
    constexpr int at = First * partCount;
    return Part(__builtin_shufflevector(simd::I16x8(low), simd::I16x8(high), at, at + 1, at + 2, at + 3,
                                        at + 4, at + 5, at + 6, at + 7));
  }
};

/// For each lane, the value `Dx` lanes along. at(i) gives the values of the block that is i blocks along.
template <int Dx, typename At>
[[gnu::always_inline]] inline auto shifted(At at) {
  if constexpr (Dx < 0) return leftOf(at(-1), at(0));
  if constexpr (Dx == 0) return at(0);
  if constexpr (Dx > 0) return rightOf(at(0), at(1));
}

/// The same for a `dx` that is not known when compiling.
template <typename At>
[[gnu::always_inline]] inline auto shifted(int dx, At at) {
  return dx < 0 ? shifted<-1>(at) : dx > 0 ? shifted<1>(at) : at(0);
}

}  // namespace histocut::detail::grid
