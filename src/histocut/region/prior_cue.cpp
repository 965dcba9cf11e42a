#include "histocut/region/prior_cue.hpp"

#include <array>
#include <cmath>
#include <tuple>

#include "histocut/image/blur.hpp"
#include "histocut/image/changes.hpp"
#include "histocut/network/network.hpp"
#include "histocut/problem/prior.hpp"

#include "histocut/image/marks.hpp"

namespace histocut::detail::region {
namespace {

using network::viewSide;

Rect sizeOf(const Prior& prior) {
  return std::visit([](const auto& plane) { return plane.bounds(); }, prior);
}

template <typename Value>
Rect likelyBounds(const PlaneView<Value>& prior) {
  constexpr Value likely = std::is_floating_point_v<Value> ? 0.45 : 115;
  Rect bounds;
  Mask row(prior.width, 1);
  for (int y = 0; y < prior.height; ++y) {
    std::transform(prior.row(y), prior.row(y) + prior.width, row.data.begin(),
                   [](Value p) { return p > likely; });
    bounds = bounds.hull(boundsOf(row).shifted(0, y));
  }
  return bounds;
}

/// Whether a prior is sharp, and its outline has more contrast than it would have if it were moved, swollen
/// or shrunk by a few pixels.
bool followsEdges(const Prior& prior, const Pyramid& pyramid, const Rect& area) {
  const int level = levelWithin(area, 500'000);
  if (2 * sizeOf(prior).area() < pyramid.bounds(level).area()) return false;
  const Window window = windowOn(area, level);
  const Plane<float> probabilities = samplePrior(prior, pyramid.bounds(), window);
  const Mask mask = above(probabilities, 0.5F);
  const Pixels pixels = pyramid.read(window);

  constexpr std::array offsets{0, -3, 3, -6, 6, -9, 9};
  std::array<std::array<float, offsets.size()>, 4> contrasts{};  // By the way that the outline faces.
  float steps = 0;
  float crossings = 0;
  const auto cross = [&](int x, int y, int dx, int dy) {
    const auto along = [&](int i) {
      return pixels(std::clamp(x + i * dx, 0, mask.width - 1), std::clamp(y + i * dy, 0, mask.height - 1));
    };
    for (size_t i = 0; i < offsets.size(); ++i) {
      const auto square = static_cast<float>(squaredDistance(along(offsets[i] - 1), along(offsets[i] + 2)));
      contrasts[2 * dy + (mask(x, y) & 1)][i] += std::sqrt(square);
    }
    steps += std::abs(probabilities(x, y) - probabilities(x + dx, y + dy));
    ++crossings;
  };
  forEachCrossing(mask, cross);
  float here = 0;
  float elsewhere = 0;
  for (const auto& facing : contrasts) {
    here += facing[0];
    elsewhere += *std::max_element(facing.begin() + 1, facing.end());
  }
  constexpr float leastMeanStep = 0.25F;
  constexpr float leastLead = 1.1F;
  return steps > leastMeanStep * crossings && here > leastLead * elsewhere;
}

/// A coarse or blurred prior says how much of each neighbourhood is object. Where the answer, reduced and
/// blurred as the prior seems to be, covers less than that, its log-odds rise; and the reverse.
void matchCoverage(Cue& cue, const Plane<float>& said, const Rect& priorSize, const Rect& image) {
  constexpr float largestMisfit = 0.06F;
  constexpr int rounds = 8;
  constexpr float rate = 5;
  ScaledMap& logOdds = cue.logOdds;
  const Rect cells = rescaledRect(logOdds.area, image, priorSize);
  const Rect ground = rescaledRect(cells, priorSize, image);
  const auto predict = [&](int blur) {
    ScaledMap covered{logOdds.area, logOdds.values};
    for (float& value : covered.values.data) value = logistic(2 * value);
    if (cells.area() < covered.values.bounds().area())
      covered = {ground, covered.over(ground, cells.width(), cells.height(), 0)};
    const Plane<float> predicted = covered.over(logOdds.area, viewSide, viewSide, 0);
    return blur == 0 ? predicted : boxBlur(boxBlur(predicted, blur), (blur + 1) / 2);
  };
  const auto nearOutline = [](float covered) { return std::min(8 * covered * (1 - covered), 1.0F); };

  int blur = 0;
  float leastMisfit = 1e9F;
  for (const int radius : {0, 1, 2, 3, 4, 6, 8, 11}) {
    const Plane<float> predicted = predict(radius);
    float misfit = 0;
    for (size_t i = 0; i < said.data.size(); ++i)
      misfit += (said.data[i] - predicted.data[i]) * (said.data[i] - predicted.data[i]);
    if (misfit > leastMisfit) break;
    std::tie(blur, leastMisfit) = std::pair(radius, misfit);
  }
  // A prior that is far from any blurred mask is a rough guess, whose values are not areas.
  float band = 0;
  for (const float covered : said.data) band += nearOutline(covered);
  if (leastMisfit >= largestMisfit * band) return;

  for (int round = 0; round < rounds; ++round) {
    const Plane<float> predicted = predict(blur);
    for (size_t i = 0; i < said.data.size(); ++i)
      logOdds.values.data[i] += rate * cue.priorShare.values.data[i] * nearOutline(predicted.data[i]) *
                                (said.data[i] - predicted.data[i]);
  }
}

/// The area to look at: the box, or else the prior's object, with a margin.
Rect priorArea(const Hints& hints, const Prior& prior) {
  constexpr double margin = 0.15;
  const Rect image = hints.pyramid.bounds();
  if (hints.box) return framed(*hints.box, boxMargin, image);
  const Rect cells = std::visit([](const auto& plane) { return likelyBounds(plane); }, prior);
  const Rect object = rescaledRect(cells, sizeOf(prior), image);
  // A mark beyond the prior may be on something of any size.
  const bool holdsAll = !object.empty() && object.contains(hints.marks.boundsOf(hints.label));
  return holdsAll ? framed(object, margin, image) : image;
}

/// The prior's probabilities on the network's grid over an area.
Plane<float> priorGuess(const Hints& hints, const Prior& prior, const Rect& area) {
  const int level = levelWithin(area, 4 * viewSide * viewSide);
  const Window window = windowOn(area, level);
  const Plane<float> probabilities = samplePrior(prior, hints.pyramid.bounds(), window);
  return resample(probabilities, window.imageArea(), area, viewSide, viewSide);
}

}  // namespace

Cue followPrior(const Hints& hints, const Prior& prior, Team& team) {
  const Rect area = priorArea(hints, prior);
  const Plane<float> guess = priorGuess(hints, prior, area);
  Cue cue{look(hints, area, guess, Mirror::Both, team)};
  ScaledMap& logOdds = cue.logOdds;
  const Mask before = above(guess, 0.5F);
  Mask contradicted = before;
  imposeMarks(contradicted, hints.marks.seenBy(hints.label, logOdds.area, viewSide, viewSide));
  std::ranges::transform(contradicted.data, before.data, contradicted.data.begin(), std::bit_xor());
  cue.priorShare = {logOdds.area, indicator(inverted(changeAt(contradicted, before, above(logOdds.values))))};

  // Blurred log-odds are small near the outline and on thin parts, and there they are left out.
  constexpr int blurRadius = 4;
  constexpr float nearOutline = 2.5F;
  constexpr float weight = 3;
  const Plane<float> blurred = boxBlur(guess, blurRadius);
  for (size_t i = 0; i < blurred.data.size(); ++i) {
    const float said = priorOdds(blurred.data[i]);
    const float firm = said - std::clamp(said, -nearOutline, nearOutline);
    logOdds.values.data[i] += weight * firm * cue.priorShare.values.data[i];
  }
  if (followsEdges(prior, hints.pyramid, logOdds.area)) {
    cue.exactPrior = prior;
  } else {
    matchCoverage(cue, guess, sizeOf(prior), hints.pyramid.bounds());
  }
  cue.confidence = confidenceIn(logOdds, indicator(before));
  return cue;
}

}  // namespace histocut::detail::region
