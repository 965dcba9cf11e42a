#include "histocut/problem/prior.hpp"

#include <algorithm>
#include <vector>

namespace histocut::detail {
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

}  // namespace histocut::detail
