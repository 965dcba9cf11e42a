#include "histocut/cutout/prior.hpp"

#include <algorithm>
#include <vector>

namespace histocut {
namespace {

/// Bilinear taps along one axis. Where the prior is the finer, several are spread over each pixel.
struct Taps {
  struct Tap {
    int first;
    int second;
    float share;  ///< Of the second.
  };

  Taps(int priorSize, int imageSize, int level, int from, int to) {
    const double step = static_cast<double>(priorSize) * (1 << level) / imageSize;
    each = static_cast<int>(std::clamp(step, 1.0, 4.0));
    for (int64_t i = int64_t{from} * each; i < int64_t{to} * each; ++i) {
      const double at = std::clamp((static_cast<double>(i) + 0.5) / each * step - 0.5, 0.0, priorSize - 1.0);
      const int first = static_cast<int>(at);
      taps.push_back({first, std::min(first + 1, priorSize - 1), static_cast<float>(at - first)});
    }
  }

  int each;
  std::vector<Tap> taps;
};

template <typename Value>
Plane<float> resample(const PlaneView<Value>& prior, const Rect& image, const Window& window) {
  const Taps columns(prior.width, image.width(), window.level, window.area.left, window.area.right);
  const Taps rows(prior.height, image.height(), window.level, window.area.top, window.area.bottom);
  const auto blend = [](float a, float b, float share) { return a + (b - a) * share; };
  Plane<float> sums(window.width(), window.height());
  for (size_t j = 0; j < rows.taps.size(); ++j) {
    const Value* upper = prior.row(rows.taps[j].first);
    const Value* lower = prior.row(rows.taps[j].second);
    float* sum = sums.row(static_cast<int>(j) / rows.each);
    const Taps::Tap* tap = columns.taps.data();
    for (int x = 0; x < sums.width; ++x) {
      for (int i = 0; i < columns.each; ++i, ++tap) {
        sum[x] += blend(blend(upper[tap->first], upper[tap->second], tap->share),
                        blend(lower[tap->first], lower[tap->second], tap->share), rows.taps[j].share);
      }
    }
  }
  const auto full =
      static_cast<float>((std::is_floating_point_v<Value> ? 1 : 255) * columns.each * rows.each);
  for (float& sum : sums.data) sum = std::clamp(sum / full, 0.0F, 1.0F);
  return sums;
}

}  // namespace

Plane<float> samplePrior(const Prior& prior, const Rect& image, const Window& window) {
  return std::visit([&](const auto& plane) { return resample(plane, image, window); }, prior);
}

ScenePrior::ScenePrior(const Prior& prior, const Rect& image, const Window& window)
    : probabilities(samplePrior(prior, image, window)),
      image_(image),
      window_(window),
      cells_(std::visit([](const auto& plane) { return plane.bounds(); }, prior)) {}

bool ScenePrior::isCoarse() const {
  constexpr int64_t leastCell = 4;
  return std::max(cells_.width() * (leastCell << window_.level) - image_.width(),
                  cells_.height() * (leastCell << window_.level) - image_.height()) <= 0;
}

Plane<float> ScenePrior::predictedFrom(const Mask& mask) const {
  const auto cellOf = [&](int pixel, int cells, int size) {
    const int64_t centre = (int64_t{2} * pixel + 1) << window_.level;
    return std::min(static_cast<int>(centre * cells / (int64_t{2} * size)), cells - 1);
  };
  std::vector<int> columns(mask.width);
  for (int x = 0; x < mask.width; ++x)
    columns[x] = cellOf(window_.area.left + x, cells_.width(), image_.width());
  Plane<float> covered(cells_.width(), cells_.height());
  Plane<float> seen = covered;
  for (int y = 0; y < mask.height; ++y) {
    const int row = cellOf(window_.area.top + y, cells_.height(), image_.height());
    for (int x = 0; x < mask.width; ++x) {
      covered(columns[x], row) += static_cast<float>(mask(x, y) & 1);
      ++seen(columns[x], row);
    }
  }
  for (size_t i = 0; i < seen.data.size(); ++i) covered.data[i] /= std::max(seen.data[i], 1.0F);
  return resample(covered.view(), image_, window_);
}

}  // namespace histocut
