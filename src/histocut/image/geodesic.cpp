#include "histocut/image/geodesic.hpp"

#include <algorithm>

#include "histocut/core/grid_steps.hpp"

namespace histocut {
namespace {

/// Relaxes row y from the row above it (`sense` 1) or below it (-1).
void relaxAcross(Plane<float>& distances, const EdgePlanes& steps, int y, int sense) {
  float* own = distances.row(y);
  const float* other = distances.row(y - sense);
  for (int direction = 1; direction < 4; ++direction) {
    const int shift = -sense * gridSteps[direction].dx;
    // The upper of the two pixels owns the edge.
    const float* step = steps[direction].row(sense > 0 ? y - 1 : y);
    const int owner = sense > 0 ? shift : 0;
    for (int x = std::max(0, -shift), end = distances.width - std::max(0, shift); x < end; ++x) {
      own[x] = std::min(own[x], other[x + shift] + step[x + owner]);
    }
  }
}

/// Both ways at once: the two chains of dependent additions overlap in the processor.
void relaxAlong(float* own, const float* step, int width) {
  float rightward = own[0];
  float leftward = own[width - 1];
  for (int x = 1, back = width - 2; x < width; ++x, --back) {
    own[x] = rightward = std::min(own[x], rightward + step[x - 1]);
    own[back] = leftward = std::min(own[back], leftward + step[back]);
  }
}

}  // namespace

Plane<float> geodesicDistance(Plane<float> distances, const EdgePlanes& steps) {
  for (const int sense : {1, -1, 1, -1}) {
    for (int i = 0; i < distances.height; ++i) {
      const int y = sense > 0 ? i : distances.height - 1 - i;
      if (i > 0) relaxAcross(distances, steps, y, sense);
      relaxAlong(distances.row(y), steps[0].row(y), distances.width);
    }
  }
  return distances;
}

}  // namespace histocut
