#include "histocut/image/distance.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

namespace histocut::detail {
namespace {

/// The distance along each column to the other side; at least `far` where there is none.
Plane<int32_t> columnDistances(const MaskView& mask, int32_t far) {
  const int width = mask.width;
  Plane<int32_t> distances(width, mask.height, far);
  const auto relax = [&](int y, int from) {
    const uint8_t* own = mask.row(y);
    const uint8_t* other = mask.row(from);
    const int32_t* known = distances.row(from);
    int32_t* distance = distances.row(y);
    for (int x = 0; x < width; ++x) {
      const int32_t step = known[x] + 1;
      distance[x] = std::min(distance[x], (own[x] == 0) == (other[x] == 0) ? step : 1);
    }
  };
  for (int y = 1; y < mask.height; ++y) relax(y, y - 1);
  for (int y = mask.height - 2; y >= 0; --y) relax(y, y + 1);
  return distances;
}

/// The lower envelope of the parabolas (x - column)² + height² (Felzenszwalb and Huttenlocher 2012).
class Envelope {
 public:
  explicit Envelope(int capacity) : parabolas_(capacity) {}

  void clear() { size_ = current_ = 0; }

  /// Columns must be added from left to right.
  void add(double column, double height) {
    const Parabola added{column, height * height + column * column};
    for (; size_ >= 2; --size_) {
      const Parabola& a = parabolas_[size_ - 2];
      const Parabola& b = parabolas_[size_ - 1];
      if ((b.offset - a.offset) * (column - b.column) < (added.offset - b.offset) * (b.column - a.column))
        break;
    }
    parabolas_[size_++] = added;
  }

  /// Must be asked from left to right.
  double at(double x) {
    const auto value = [&](int i) { return parabolas_[i].offset + x * (x - 2 * parabolas_[i].column); };
    while (current_ + 1 < size_ && value(current_ + 1) <= value(current_)) ++current_;
    return value(current_);
  }

 private:
  struct Parabola {
    double column;
    double offset;  ///< Its value at 0.
  };
  std::vector<Parabola> parabolas_;
  int size_ = 0;
  int current_ = 0;
};

}  // namespace

Plane<float> signedDistance(const MaskView& mask) {
  const int32_t far = mask.width + mask.height + 1;
  const Plane<int32_t> columns = columnDistances(mask, far);
  Plane<float> distances(mask.width, mask.height);
  Envelope envelope(mask.width + 2);
  for (int y = 0; y < mask.height; ++y) {
    const uint8_t* side = mask.row(y);
    const int32_t* heights = columns.row(y);
    float* distance = distances.row(y);
    // Nothing beyond the two ends of a run is nearer than they are, so each run stands alone.
    for (int left = 0, right = 0; left < mask.width; left = right) {
      envelope.clear();
      if (left > 0) envelope.add(left - 1, 0);
      for (; right < mask.width && (side[right] == 0) == (side[left] == 0); ++right) {
        if (heights[right] < far || right == left) envelope.add(right, heights[right]);
      }
      if (right < mask.width) envelope.add(right, 0);
      for (int x = left; x < right; ++x) distance[x] = static_cast<float>(envelope.at(x));
    }
  }
  for (size_t i = 0; i < distances.data.size(); ++i) {
    const float size = std::sqrt(distances.data[i]) - 0.5F;
    distances.data[i] = mask.data[i] == 0 ? size : -size;
  }
  return distances;
}

Plane<float> chamferDistance(const MaskView& seeds) {
  constexpr float straight = 0.955F;
  constexpr float diagonal = 1.3693F;
  const int width = seeds.width;
  Plane<float> distances(width, seeds.height);
  std::ranges::transform(seeds.data, distances.data.begin(),
                         [](uint8_t seed) { return seed != 0 ? 0 : 1e9F; });
  for (const int step : {1, -1}) {
    const int firstRow = step > 0 ? 0 : seeds.height - 1;
    for (int y = firstRow; y >= 0 && y < seeds.height; y += step) {
      float* row = distances.row(y);
      if (y != firstRow) {
        const float* done = distances.row(y - step);
        for (int x = 0; x < width; ++x) row[x] = std::min(row[x], done[x] + straight);
        for (int x = 1; x < width; ++x) row[x] = std::min(row[x], done[x - 1] + diagonal);
        for (int x = 1; x < width; ++x) row[x - 1] = std::min(row[x - 1], done[x] + diagonal);
      }
      float carried = 1e9F;
      for (int x = step > 0 ? 0 : width - 1; x >= 0 && x < width; x += step)
        row[x] = carried = std::min(row[x], carried + straight);
    }
  }
  return distances;
}

}  // namespace histocut::detail
