#include "histocut/image/contrast.hpp"

#include <algorithm>
#include <vector>

#include "histocut/core/grid_steps.hpp"

namespace histocut::detail {

void squaredDifferences(const Pixels& pixels, int y, int direction, float* squares) {
  const auto [dx, dy] = gridSteps[direction];
  if (y + dy == pixels.height) {
    std::fill_n(squares, pixels.width, noNeighbour);
    return;
  }
  squares[0] = squares[pixels.width - 1] = noNeighbour;
  const uint32_t* own = pixels.row(y);
  const uint32_t* other = pixels.row(y + dy);
  const int shift = dx;
  for (int x = std::max(0, -dx), end = pixels.width - std::max(0, dx); x < end; ++x) {
    const auto square = static_cast<float>(squaredDistance(own[x], other[x + shift]));
    squares[x] = (own[x] & other[x + shift] & opaqueBits) == 0 ? noNeighbour : square;
  }
}

double meanSquaredDifference(const Pixels& pixels, int connectivity) {
  // This many squares cannot overflow 32 bits, in which the sums vectorise.
  constexpr int chunk = 8192;
  std::vector<float> squares(pixels.width);
  int64_t sum = 0;
  int64_t pairs = 0;
  for (int y = 0; y < pixels.height; ++y) {
    for (int direction = 0; direction < connectivity / 2; ++direction) {
      squaredDifferences(pixels, y, direction, squares.data());
      for (int first = 0; first < pixels.width; first += chunk) {
        int32_t chunkSum = 0;
        int32_t chunkPairs = 0;
        for (int x = first, end = std::min(first + chunk, pixels.width); x < end; ++x) {
          const auto square = static_cast<int32_t>(squares[x]);
          chunkSum += std::max(square, 0);
          chunkPairs += square >= 0 ? 1 : 0;
        }
        sum += chunkSum;
        pairs += chunkPairs;
      }
    }
  }
  return pairs == 0 ? 0 : static_cast<double>(sum) / static_cast<double>(pairs);
}

}  // namespace histocut::detail
