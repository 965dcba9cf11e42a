#include "histocut/stereo/survey.hpp"

#include <algorithm>
#include <cmath>

#include "histocut/core/error.hpp"
#include "histocut/core/math.hpp"
#include "histocut/core/order.hpp"
#include "histocut/stereo/landmarks.hpp"
#include "histocut/stereo/semi_global.hpp"

namespace histocut::matching {
namespace {

/// Fewer landmarks than this prove nothing.
constexpr size_t leastLandmarks = 8;

/// The least factor that shrinks a view to within a size.
int factorFor(const View& view, double pixels, int width) {
  return std::max(shrinkFactor(view, pixels), divideUp(view.width(), width));
}

template <typename Measure>
int medianBy(const std::vector<Landmark>& landmarks, Measure measure) {
  std::vector<double> values(landmarks.size());
  std::ranges::transform(landmarks, values.begin(), measure);
  return static_cast<int>(valueOfRank(values, values.size() / 2));
}

void requireAligned(const std::vector<Landmark>& landmarks, int factor) {
  const int rows = medianBy(landmarks, [](const Landmark& landmark) { return std::abs(landmark.drop); });
  if (rows < 2) return;
  failInvalid(
      {"left and right are about ", rows * factor,
       " rows out of alignment; the views must be rectified, so that a point lies on the same row in both"});
}

void requireUnswapped(const std::vector<Landmark>& landmarks, int factor, const StereoOptions& options) {
  size_t within = 0;
  size_t withinIfSwapped = 0;
  const auto holds = [&](int d) {
    return d >= options.minDisparity.value_or(d) && d <= options.maxDisparity.value_or(d);
  };
  size_t telling = 0;
  for (const Landmark& landmark : landmarks) {
    // The far distance looks the same either way round.
    if (std::abs(landmark.disparity) <= 1) continue;
    ++telling;
    within += holds(landmark.disparity * factor);
    withinIfSwapped += holds(-landmark.disparity * factor);
  }
  if (telling < leastLandmarks || 5 * within > telling || 2 * withinIfSwapped < telling) return;
  const int typical =
      factor * medianBy(landmarks, [](const Landmark& landmark) { return landmark.disparity; });
  failInvalid({"left and right seem to be swapped: their disparities are around ", typical,
               ", outside the range given; exchange the views, or leave out minDisparity and maxDisparity"});
}

/// Equates the mean and the spread of each channel over the patches around the landmarks.
void measureExposure(const Pair& pair, const std::vector<Landmark>& landmarks, Survey& survey) {
  constexpr int radius = 3;
  for (int channel = 0; channel < 3; ++channel) {
    std::array<double, 2> sums{};
    std::array<double, 2> squares{};
    double count = 0;
    for (const auto& [x, y, disparity, drop] : landmarks) {
      for (int v = y - radius; v <= y + radius; ++v) {
        for (int u = x - radius; u <= x + radius; ++u) {
          const std::array<int, 2> values{pair.left.colour[channel](u, v),
                                          pair.right.colour[channel](u - disparity, v + drop)};
          // Clipped and blank pixels say nothing about the gain.
          if (std::ranges::min(values) == 0 || std::ranges::max(values) == 255) continue;
          ++count;
          for (int i = 0; i < 2; ++i) {
            sums[i] += values[i];
            squares[i] += values[i] * values[i];
          }
        }
      }
    }
    if (count == 0) continue;
    const auto variance = [&](int i) { return 1 + (squares[i] - sums[i] * sums[i] / count) / count; };
    const double gain = std::sqrt(variance(0) / variance(1));
    survey.gain[channel] = static_cast<float>(gain);
    survey.offset[channel] = static_cast<float>((sums[0] - gain * sums[1]) / count);
  }
}

/// Whether even and odd columns differ in how often they are brighter than their neighbours.
bool hasStripes(const Bytes& grey) {
  int64_t balance = 0;
  int64_t count = 0;
  for (int y = 0; y < grey.height; y += 8) {
    const uint8_t* const row = grey.row(y);
    for (int x = 1; x + 2 < grey.width; x += 2, ++count) {
      balance += (2 * row[x] > row[x - 1] + row[x + 1]) - (2 * row[x + 1] > row[x] + row[x + 2]);
    }
  }
  return count >= 1000 && 8 * std::abs(balance) > count;
}

DisparityRange estimateRange(const Pair& pair, Team& team) {
  constexpr int leastPatch = 40;
  const int factor = factorFor(pair.left, 45'000, 400);
  const Pair small = shrunk(pair, factor);
  const int reach = small.left.width() * 3 / 5;
  DisparityMap disparity = matchBothWays(small, {-reach, reach}, 1, team, {}).left;
  removeSpeckles(disparity, leastPatch);
  std::erase_if(disparity.data, [](float d) { return !isKnown(d); });
  if (disparity.data.empty()) return {};
  const auto [low, high] = std::ranges::minmax(disparity.data);
  // Small things that are nearer than all the rest are lost in the small copy.
  const float margin = 1 + (high - low) / 16;
  return {static_cast<int>(std::floor((low - margin) * static_cast<float>(factor))),
          static_cast<int>(std::ceil((high + 2 * margin) * static_cast<float>(factor)))};
}

}  // namespace

Survey surveyPair(const Pair& pair, const StereoOptions& options) {
  const int factor = factorFor(pair.left, 600'000, 2000);
  const Pair small = shrunk(pair, factor);
  const std::vector<Landmark> landmarks = findLandmarks(small);
  Survey survey;
  if (landmarks.size() < leastLandmarks) return survey;
  requireAligned(landmarks, factor);
  requireUnswapped(landmarks, factor, options);
  survey.drop = factor * medianBy(landmarks, [](const Landmark& landmark) { return landmark.drop; });
  measureExposure(small, landmarks, survey);
  return survey;
}

void correct(Pair& pair, const Survey& survey) {
  pair.left.isStriped = pair.right.isStriped =
      hasStripes(pair.left.colour[1]) && hasStripes(pair.right.colour[1]);
  if (survey.drop != 0) pair.right = raised(pair.right, survey.drop);
  for (int channel = 0; channel < 3; ++channel) {
    std::array<uint8_t, 256> table{};
    for (int value = 0; value < 256; ++value) {
      table[value] = std::clamp(
          roundTo(survey.gain[channel] * static_cast<float>(value) + survey.offset[channel]), 0, 255);
    }
    for (uint8_t& value : pair.right.colour[channel].data) value = table[value];
  }
}

DisparityRange resolveRange(const Pair& pair, const StereoOptions& options, Team& team) {
  DisparityRange range =
      options.minDisparity && options.maxDisparity ? DisparityRange{} : estimateRange(pair, team);
  range.min = options.minDisparity.value_or(std::min(range.min, options.maxDisparity.value_or(range.min)));
  range.max = options.maxDisparity.value_or(std::max(range.max, range.min));
  // No pixel has a match further away than the width.
  const int widest = pair.left.width() - 1;
  return {std::min(std::max(range.min, -widest), range.max),
          std::max(std::min(range.max, widest), range.min)};
}

}  // namespace histocut::matching
