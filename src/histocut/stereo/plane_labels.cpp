#include "histocut/stereo/plane_labels.hpp"

#include <algorithm>
#include <atomic>

namespace histocut::matching {
namespace {

/// In pixels. Roughness is how far the noise of the semi-global result exceeds that of a clean pair.
constexpr float cleanNoise = 0.15F;

/// Planes closer than this at a pixel are not told apart there.
constexpr float leastAlike = 0.1F;
constexpr float alikeInRoughness = 1.5F;

/// Reported energies are in units of about one poor match.
constexpr double energyScale = 500;

}  // namespace

PlaneLabels::PlaneLabels(const Pair& pair, const DisparityMaps& maps, DisparityRange range,
                         const Superpixels& superpixels, const SlantedPlanes& start, double smoothness,
                         Team& team)
    : team_(team),
      roughness_(std::max(start.noise - cleanNoise, 0.0F)),
      planes_(start.planes),
      labels_(superpixels.index),
      presentCosts_(labels_.width, labels_.height),
      costs_(pair, maps, render(labels_.data, planes_, labels_.bounds(), range), range, roughness_, team),
      graph_(SiteGraph::grid(labels_.width, labels_.height)),
      smoothness_(pair.left, planes_, smoothness),
      scratch_(team.size()) {
  const std::vector<Rect> areas = extents();
  team.forEach(superpixels.count, [&](Label label, int member) {
    const Rect& area = areas[label];
    const Cost* cost = costs_.of(planes_[label], area, scratch_[member].costs).data();
    for (int y = area.top; y < area.bottom; ++y) {
      for (int x = area.left; x < area.right; ++x, ++cost) {
        if (superpixels.index(x, y) == label) assign(x, y, label, *cost);
      }
    }
  });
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

void PlaneLabels::offer(Label label, const Rect& area, int member) {
  auto& [room, move] = scratch_[member];
  const std::span<Cost> costs = costs_.of(planes_[label], area, room);
  if (!smoothness_.forbidAlike(planes_[label], area, leastAlike + alikeInRoughness * roughness_, costs))
    return;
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

Energy PlaneLabels::energy() const {
  std::atomic<int64_t> data;
  std::atomic<int64_t> smoothness;
  team_.forEachRow(labels_.width, labels_.height, [&](int y) {
    int64_t rowData = 0;
    int64_t rowSmoothness = 0;
    const auto addEdge = [&](int direction, Site first, Site second) {
      if (labels_.data[first] == labels_.data[second]) return;
      rowSmoothness += smoothness_.cost({direction * graph_.siteCount() + first, first, second},
                                        labels_.data[first], labels_.data[second]);
    };
    for (int x = 0, site = y * labels_.width; x < labels_.width; ++x, ++site) {
      rowData += presentCosts_.data[site];
      if (x + 1 < labels_.width) addEdge(0, site, site + 1);
      if (y + 1 < labels_.height) addEdge(1, site, site + labels_.width);
    }
    data += rowData;
    smoothness += rowSmoothness;
  });
  return {.data = static_cast<double>(data) / energyScale,
          .smoothness = static_cast<double>(smoothness) / energyScale};
}

}  // namespace histocut::matching
