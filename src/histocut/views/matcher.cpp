// The wasm compiles this file for size.
#include "histocut/views/matcher.hpp"

#include <algorithm>
#include <cmath>

#include "histocut/core/order.hpp"
#include "histocut/fit/match_graph.hpp"
#include "histocut/views/descriptors.hpp"
#include "histocut/views/patch_alignment.hpp"

namespace histocut::detail::features {
namespace {

constexpr float mostRatio = 0.95F;

/// A match needs three neighbours that agree with it, or one if its ratio is below this.
constexpr float clearRatio = 0.6F;
constexpr int neighbourCount = 8;

/// Two matches agree if each one's linear map predicts the other within this share of their distance.
constexpr double mostStrain = 0.3;

struct DescribedView {
  ScaleSpace levels;
  std::array<FeatureSet, shapeCount> sets;
  int count = 0;
};

DescribedView describeView(const ImageView& image, const Effort& effort) {
  DescribedView view{scaleSpaceOf(image, effort.maxPixels, effort.maxLevels), {}};
  if (view.levels.empty()) return view;
  const int count = std::clamp(static_cast<int>(view.levels[0].grey.data.size() / 90), effort.leastKeypoints,
                               effort.mostKeypoints);
  for (Keypoint& keypoint : findKeypoints(view.levels, count)) {
    if (!effort.isUpright) orient(view.levels, keypoint);
    view.sets[keypoint.shape].keypoints.push_back(keypoint);
    view.sets[keypoint.shape].descriptors.push_back(describe(view.levels, keypoint));
    ++view.count;
  }
  return view;
}

struct Candidate : AffineMatch {
  float ratio;
};

/// One point is often matched on several levels. The finest of those is kept.
std::vector<Candidate> withoutRepeats(const std::vector<Candidate>& candidates, const ImageView& left,
                                      float pixel) {
  std::vector<uint64_t> order;
  order.reserve(candidates.size());
  for (const Candidate& candidate : candidates)
    order.push_back(sortKey(static_cast<uint32_t>(8 * candidate.scale), order.size()));
  sortRising(order);
  const double side = 1.5 * pixel;
  Plane<uint8_t> isTaken(static_cast<int>(left.width / side) + 3, static_cast<int>(left.height / side) + 3);
  std::vector<Candidate> kept;
  for (const uint64_t key : order) {
    const Candidate& candidate = candidates[indexOfKey(key)];
    const int x = static_cast<int>(candidate.match.x1 / side) + 1;
    const int y = static_cast<int>(candidate.match.y1 / side) + 1;
    if (isTaken(x, y) != 0) continue;
    isTaken.fill({x - 1, y - 1, x + 2, y + 2}, 1);
    kept.push_back(candidate);
  }
  return kept;
}

bool predicts(const Candidate& from, const Candidate& to) {
  const double dx = to.match.x1 - from.match.x1;
  const double dy = to.match.y1 - from.match.y1;
  const double x = to.match.x2 - from.match.x2;
  const double y = to.match.y2 - from.match.y2;
  const double errorX = from.linear[0] * dx + from.linear[1] * dy - x;
  const double errorY = from.linear[2] * dx + from.linear[3] * dy - y;
  return errorX * errorX + errorY * errorY < mostStrain * mostStrain * (x * x + y * y);
}

std::vector<Match> supportedAmong(const std::vector<Candidate>& candidates) {
  std::vector<Match> all(candidates.size());
  std::ranges::transform(candidates, all.begin(), &Candidate::match);
  const MatchNeighbours neighbours(all, neighbourCount);
  std::vector<Match> supported;
  for (Site site = 0; site < std::ssize(all); ++site) {
    const Candidate& own = candidates[site];
    const auto support = std::ranges::count_if(neighbours.of(site), [&](Site other) {
      return predicts(own, candidates[other]) && predicts(candidates[other], own);
    });
    if (support >= (own.ratio < clearRatio ? 1 : 3)) supported.push_back(own.match);
  }
  return supported;
}

}  // namespace

Correspondences findCorrespondences(const ImageView& left, const ImageView& right, const Effort& effort,
                                    Team& team, Progress progress) {
  std::array<DescribedView, 2> views;
  team.forEach(2, [&](int i, int) { views[i] = describeView(i == 0 ? left : right, effort); },
               {progress.part(0, 0.5)});
  const DescribedView& first = views[0];
  const DescribedView& second = views[1];
  if (first.count == 0 || second.count == 0) return {{}, {first.count, second.count}};

  std::array<std::vector<Candidate>, shapeCount> found;
  const auto matchShape = [&](int shape, int) {
    const FeatureSet& from = first.sets[shape];
    const FeatureSet& to = second.sets[shape];
    for (const auto& [i, j, ratio] : pairNearest(from, to, second.levels, mostRatio)) {
      if (const auto aligned = alignPatches(first.levels, from.keypoints[i], second.levels, to.keypoints[j]))
        found[shape].push_back({*aligned, ratio});
    }
  };
  team.forEach(shapeCount, matchShape, {progress.part(0.5, 1)});
  for (int shape = 1; shape < shapeCount; ++shape)
    found[0].insert(found[0].end(), found[shape].begin(), found[shape].end());
  const float pixel = first.levels[0].scale;
  return {supportedAmong(withoutRepeats(found[0], left, pixel)),
          {first.count, second.count},
          std::max(pixel, second.levels[0].scale)};
}

}  // namespace histocut::detail::features
