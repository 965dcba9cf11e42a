#pragma once

#include "histocut/image/pixels.hpp"

/// Colour differences between neighbours, along the directions of gridSteps.
namespace histocut::detail {

/// Stands for the difference across a pair that leaves the image or has a transparent pixel.
inline constexpr float noNeighbour = -1;

/// For each pixel of row y, the squared colour distance to its neighbour in one direction.
void squaredDifferences(const Pixels& pixels, int y, int direction, float* squares);

/// The mean squared distance over all neighbouring pairs; 0 if there are none.
double meanSquaredDifference(const Pixels& pixels, int connectivity);

/// The distance between neighbours' centres.
inline constexpr double stepLength(int direction) {
  return direction < 2 ? 1 : 1.4142135623730951;
}

}  // namespace histocut::detail
