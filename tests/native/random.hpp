#pragma once

#include <random>

/// Seeded numbers that are the same with every standard library.
struct Random {
  explicit Random(unsigned seed) : engine(seed) {}
  int between(int low, int high) {
    return low + static_cast<int>(engine() % (static_cast<unsigned>(high - low) + 1));
  }
  bool oneIn(int count) { return between(1, count) == 1; }

  std::mt19937 engine;
};
