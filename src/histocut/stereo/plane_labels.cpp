#include "histocut/stereo/plane_labels.hpp"

#include <algorithm>
#include <atomic>
#include <numeric>

namespace histocut::detail::matching {
namespace {

/// In pixels. Roughness is how far the noise of the semi-global result exceeds that of a clean pair.
constexpr float cleanNoise = 0.22F;

/// Planes closer than this at a pixel are not told apart there.
constexpr float leastAlike = 0.1F;
constexpr float alikeInRoughness = 1.5F;

/// Reported energies are in units of about one poor match.
constexpr double energyScale = 500;

}  // namespace

PlaneLabels::PlaneLabels(const Pair& pair, const DisparityMaps& maps, DisparityRange range, PlaneMap start,
                         double smoothness, Team& team)
    : team_(team),
      roughness_(std::max(start.noise - cleanNoise, 0.0F)),
      planes_(std::move(start.planes)),
      labels_(std::move(start.labels)),
      presentCosts_(labels_.width, labels_.height),
      costs_(pair, maps, render(labels_.data, planes_, labels_.bounds(), range), range, roughness_, team),
      graph_(SiteGraph::grid(labels_.width, labels_.height)),
      smoothness_(pair.left, planes_, smoothness),
      scratch_(team.size()) {
  for (int y = 0, site = 0; y < labels_.height; ++y) {
    for (int x = 0; x < labels_.width; ++x, ++site) smoothness_.setLabel(site, labels_.data[site]);
  }
  team.forEachRow(labels_.width, labels_.height, [&](int y) { costs_.ofAnchor(y, presentCosts_.row(y)); });
}

std::vector<Rect> PlaneLabels::extents() const {
  std::vector<Rect> extents(planes_.size());
  for (int y = 0; y < labels_.height; ++y) {
    const Label* const row = labels_.row(y);
    for (int x = 0, end = 0; x < labels_.width; x = end) {
      while (end < labels_.width && row[end] == row[x]) ++end;
      extents[row[x]] = extents[row[x]].hull({x, y, end, y + 1});
    }
  }
  return extents;
}

Label PlaneLabels::addLabels(int count) {
  planes_.resize(planes_.size() + count);
  return static_cast<Label>(planes_.size()) - count;
}

void PlaneLabels::assign(int x, int y, Label label, Cost cost) {
  labels_(x, y) = label;
  presentCosts_(x, y) = cost;
  smoothness_.setLabel(y * labels_.width + x, label);
}

void PlaneLabels::offer(Label label, const Rect& offered, int member) {
  auto& [isOpen, room, move] = scratch_[member];
  if (std::ssize(isOpen) < offered.area() + 16) isOpen.resize(offered.area() + 16);
  const Rect area = smoothness_.markUnlike(planes_[label], offered,
                                           leastAlike + alikeInRoughness * roughness_, isOpen.data());
  if (area.empty()) return;
  const uint8_t* const marks = &isOpen[(area.top - offered.top) * offered.width() + area.left - offered.left];
  const std::span<Cost> costs = costs_.of(planes_[label], area, marks, offered.width(), room);
  move.build(graph_, smoothness_, labels_.data, presentCosts_.data, label, area, costs);
  // The smallest best move is empty unless it lowers the energy.
  for (const int32_t node : move.solve()) {
    const int x = move.columnOf(node);
    const int y = move.rowOf(node);
    assign(x, y, label, costs[(y - area.top) * area.width() + x - area.left]);
  }
}

void PlaneLabels::offer(Label label, const DisparityPlane& plane, const Rect& area, int member) {
  planes_[label] = plane;
  offer(label, area, member);
}

void PlaneLabels::replace(Label label, const DisparityPlane& plane, const Rect& extent, int member) {
  auto& [isOpen, room, move] = scratch_[member];
  if (std::ssize(isOpen) < extent.area() + 16) isOpen.resize(extent.area() + 16);
  const auto forEachPixel = [&](auto visit) {
    for (int y = extent.top, i = 0; y < extent.bottom; ++y) {
      for (int x = extent.left; x < extent.right; ++x, ++i) visit(x, y, i);
    }
  };
  forEachPixel([&](int x, int y, int i) { isOpen[i] = labels_(x, y) == label; });
  const std::span<Cost> costs = costs_.of(plane, extent, isOpen.data(), extent.width(), room);
  int64_t rise = 0;
  forEachPixel([&](int x, int y, int i) {
    if (labels_(x, y) == label)
      rise += costs[i] - presentCosts_(x, y) + smoothness_.riseAround(labels_, x, y, plane);
  });
  if (rise >= 0) return;
  planes_[label] = plane;
  forEachPixel([&](int x, int y, int i) {
    if (labels_(x, y) == label) assign(x, y, label, costs[i]);
  });
}

Energy PlaneLabels::energy() const {
  std::atomic<int64_t> data;
  std::atomic<int64_t> smoothness;
  team_.forEachRow(labels_.width, labels_.height, [&](int y) {
    data += std::accumulate(presentCosts_.row(y), presentCosts_.row(y) + labels_.width, int64_t{0});
    smoothness += pairwiseEnergy(graph_, smoothness_, labels_.data, y, y + 1);
  });
  return {.data = static_cast<double>(data) / energyScale,
          .smoothness = static_cast<double>(smoothness) / energyScale};
}

}  // namespace histocut::detail::matching
