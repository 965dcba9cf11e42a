#include "histocut/region/scaled_map.hpp"

#include <algorithm>

#include "histocut/core/math.hpp"
#include "histocut/image/runs.hpp"

namespace histocut::detail::region {

Plane<float> ScaledMap::over(const Rect& other, int width, int height, float outside) const {
  if (area.contains(other)) return resample(values, area, other, width, height);
  Plane<float> result(width, height, outside);
  const Rect inside = rescaledRect(area, other, result.bounds());
  if (!inside.empty())
    result.paste(resample(values, area, other, width, height).crop(inside), inside.left, inside.top);
  return result;
}

Rect ScaledMap::imageBoundsOf(const Mask& mask) const {
  return rescaledRect(boundsOf(mask), values.bounds(), area);
}

bool ScaledMap::cutsOff(const Mask& mask, const Rect& limit) const {
  const Rect object = imageBoundsOf(mask);
  return !object.empty() && !area.contains(object.grown(1).intersection(limit));
}

Mask above(const Plane<float>& values, float threshold) {
  Mask mask(values.width, values.height);
  std::ranges::transform(values.data, mask.data.begin(),
                         [=](float value) { return value > threshold ? 255 : 0; });
  return mask;
}

Plane<float> indicator(const Mask& mask) {
  Plane<float> probabilities(mask.width, mask.height);
  std::ranges::transform(mask.data, probabilities.data.begin(),
                         [](uint8_t side) { return side == 0 ? 0.0F : 1.0F; });
  return probabilities;
}

Plane<float> toProbabilities(Plane<float> logOdds) {
  for (float& value : logOdds.data) value = logistic(value);
  return logOdds;
}

double softIou(const Plane<float>& a, const Plane<float>& b) {
  float both = 0;
  float either = 1e-3F;
  for (size_t i = 0; i < a.data.size(); ++i) {
    both += std::min(a.data[i], b.data[i]);
    either += std::max(a.data[i], b.data[i]);
  }
  return both / either;
}

Rect framed(const Rect& object, double margin, const Rect& limit) {
  // The network needs some surroundings on every side, even of a tiny or a very thin object.
  const int least = 4 + roundTo(margin * std::max(object.width(), object.height()) / 5);
  const int across = std::max(least, roundTo(margin * object.width()));
  const int down = std::max(least, roundTo(margin * object.height()));
  return limit.intersection(
      {object.left - across, object.top - down, object.right + across, object.bottom + down});
}

Mask changeAt(const Mask& seeds, const Mask& before, const Mask& after) {
  constexpr int sliverReach = 8;
  const auto combine = [](Mask a, const Mask& b, auto operation) {
    std::ranges::transform(a.data, b.data, a.data.begin(), operation);
    return a;
  };
  const Mask changed = combine(combine(before, after, std::bit_xor()), seeds, std::bit_or());
  Mask body = combine(dilated(inverted(dilated(inverted(changed), 1)), 1), seeds, std::bit_or());
  keepPiecesTouching(body, seeds);
  Mask near = combine(dilated(body, sliverReach), changed, std::bit_and());
  keepPiecesTouching(near, seeds);
  return dilated(near, 2);
}

}  // namespace histocut::detail::region
