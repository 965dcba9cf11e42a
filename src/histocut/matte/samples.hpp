#pragma once

#include <cstdint>

#include "histocut/matte/level.hpp"

namespace histocut::detail::matting {

/// The pixels known to be of one side, object or background, indexed to find one near any point at once.
/// Ridges often hold mixed colours, so they serve only if the band has left nothing else.
class SampleMap {
 public:
  SampleMap(const Level& level, uint8_t side);

  bool empty() const { return empty_; }

  /// Roughly how far the nearest sample is, in pixels. The point may be outside the level.
  float distanceFrom(int x, int y) const;

  /// A pixel from the nearest cell that has samples; `choice` picks among them.
  const uint8_t* near(int x, int y, uint32_t choice) const;

 private:
  static constexpr int cellSize = 4;

  struct Cell {
    int32_t x;
    int32_t y;
  };

  Cell cellAt(int x, int y) const;
  void gather(int sampleRole);
  void findNearestCells();

  const Level& level_;
  Plane<uint16_t> members_;  ///< For each cell, a bit for each of its pixels that is a sample.
  Plane<Cell> nearest_;
  bool empty_ = true;
};

}  // namespace histocut::detail::matting
