#include "histocut/energy/grid_cut.hpp"

#include <algorithm>
#include <vector>

#include "histocut/core/math.hpp"
#include "histocut/image/contrast.hpp"
#include "histocut/image/marks.hpp"

namespace histocut::detail {
namespace {

double scaleFor(const GridCut::Weights& weights) {
  double range = 2 * weights.hubWeight;
  for (int direction = 0; direction < weights.connectivity / 2; ++direction) {
    range += 2 * weights.smoothness / stepLength(direction);
  }
  range = std::max(range, 1e-6);
  constexpr double narrowRange = 32000;
  constexpr double coarsestScale = 32;
  return (narrowRange / range >= coarsestScale ? narrowRange : GridFlow::maxCapacity / 2.0) / range;
}

}  // namespace

GridCut::GridCut(int width, int height, const Weights& weights, AffinityRow affinityRow)
    : scale_(scaleFor(weights)) {
  const int directions = weights.connectivity / 2;
  const auto fullEdge = [&](int direction) {
    return static_cast<float>(scale_ * weights.smoothness / stepLength(direction));
  };
  limits_.edge = roundTo(fullEdge(0));
  limits_.hubLink = roundTo(scale_ * weights.hubWeight);
  // A terminal beyond all of a pixel's links decides its side alone, so larger ones are never needed.
  limits_.terminal = limits_.hubLink + 1;
  for (int direction = 0; direction < directions; ++direction)
    limits_.terminal += 2 * roundTo(fullEdge(direction));
  flow_ = GridFlow::create(width, height, limits_);

  std::vector<float> affinities(width);
  std::vector<int32_t> capacities(width);
  for (int y = 0; y < height; ++y) {
    for (int direction = 0; direction < directions; ++direction) {
      affinityRow(y, direction, affinities.data());
      const float full = fullEdge(direction);
      for (int x = 0; x < width; ++x) capacities[x] = roundTo(full * std::min(affinities[x], 1.0F));
      flow_->setEdges(y, direction, capacities.data());
    }
  }
}

void GridCut::linkBins(const PlaneView<uint32_t>& bins, std::span<const int32_t> backgroundOutside) {
  if (limits_.hubLink == 0) return;
  std::vector<int64_t> terminals(backgroundOutside.begin(), backgroundOutside.end());
  for (int64_t& terminal : terminals) terminal *= -limits_.hubLink;
  flow_->setHubs(bins, terminals);
}

Mask GridCut::solve(const Plane<float>& gains, const Plane<uint8_t>& marks, const Progress& progress) {
  Team alone(1);
  return solve(gains, marks, alone, progress);
}

Mask GridCut::solve(const Plane<float>& gains, const Plane<uint8_t>& marks, Team& team,
                    const Progress& progress) {
  const int width = gains.width;
  const auto scale = static_cast<float>(scale_);
  const int32_t decisive = limits_.terminal;
  const float ceiling = 2 * static_cast<float>(decisive);
  std::vector<int32_t> terminals(width);
  for (int y = 0; y < gains.height; ++y) {
    const float* gain = gains.row(y);
    const uint8_t* mark = marks.row(y);
    for (int x = 0; x < width; ++x) {
      int32_t terminal = roundTo(std::min(std::max(gain[x] * scale, -ceiling), ceiling));
      terminal = mark[x] == objectMark ? decisive : terminal;
      terminal = mark[x] == backgroundMark ? -decisive : terminal;
      terminal = terminal >= decisive ? GridFlow::fixedSource : terminal;
      terminals[x] = terminal <= -decisive ? GridFlow::fixedSink : terminal;
    }
    flow_->setTerminals(y, terminals.data());
  }
  return flow_->solve(team, progress);
}

}  // namespace histocut::detail
