#include "histocut/energy/count_terms.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <unordered_map>

#include "histocut/core/error.hpp"
#include "histocut/core/math.hpp"

namespace histocut::detail {
namespace {

constexpr int64_t maxCells = int64_t{1} << 24;

/// The t of each line that can be the lowest between the counts `low` and `high`, in rising order.
class Touches {
 public:
  Touches(int count, int low, int high) {
    for (int t = count - 1, above = count; above > low; above = t, t /= 2) points_[--first_] = t;
    for (int t = count, reach = count; reach < high; reach = t + 1, t = 2 * t + 1) points_[end_++] = t;
  }
  const int* begin() const { return points_.data() + first_; }
  const int* end() const { return points_.data() + end_; }

 private:
  std::array<int, 64> points_;
  int first_ = 32;
  int end_ = 32;
};

}  // namespace

CountTerms::CountTerms(std::span<const Label> labels) {
  recount(labels);
}

void CountTerms::recount(std::span<const Label> labels) {
  counts_.clear();
  groupIndex_.clear();
  groups_.clear();
  admit(std::max(static_cast<Label>(labelCosts_.size()) - 1, 0));
  for (size_t site = 0; site < labels.size(); ++site) {
    admit(labels[site]);
    ++counts_[cellOf(labels[site], totalColumn())];
    if (hasHistogram()) ++counts_[cellOf(labels[site], bins_[site])];
  }
}

void CountTerms::admit(Label label) {
  const int64_t cells = (label + int64_t{1}) * columns_;
  if (cells <= std::ssize(counts_)) return;
  if (cells > maxCells) {
    fail(ErrorCode::TooLarge, {"the histogram has ", columns_ - 1, " bins in use for ", label + 1,
                               " labels; bins times labels must stay below ", maxCells});
  }
  counts_.resize(cells, 0);
  groupIndex_.resize(cells, -1);
  labelCosts_.resize(label + 1, 0);
}

void CountTerms::setHistogram(std::span<const uint32_t> bins, double weight, std::span<const Label> labels) {
  std::unordered_map<uint32_t, int32_t> numbers;
  std::vector<int32_t> sizes;
  bins_.clear();
  for (const uint32_t bin : weight > 0 ? bins : bins.first(0)) {
    const auto [entry, isNew] = numbers.try_emplace(bin, static_cast<int32_t>(sizes.size()));
    if (isNew) sizes.push_back(0);
    ++sizes[entry->second];
    bins_.push_back(entry->second);
  }
  columns_ = static_cast<int>(sizes.size()) + 1;
  // The last line that a move can use touches the curve at up to twice a bin's size.
  curve_.assign(sizes.empty() ? 1 : 2 * *std::max_element(sizes.begin(), sizes.end()) + 3, 0);
  double previous = 0;
  for (size_t n = 1; n < curve_.size(); ++n) {
    const double value = xLogX(static_cast<double>(n));
    curve_[n] = curve_[n - 1] - roundTo<int64_t>(weight * (value - previous));
    previous = value;
  }
  recount(labels);
}

void CountTerms::setLabelCost(Label label, int64_t cost) {
  admit(label);
  labelCosts_[label] = cost;
  hasLabelCosts_ |= cost != 0;
}

int CountTerms::population(Label label) const {
  return label < std::ssize(labelCosts_) ? counts_[cellOf(label, totalColumn())] : 0;
}

int64_t CountTerms::histogramEnergy() const {
  int64_t sum = 0;
  for (Label label = 0; label < std::ssize(labelCosts_); ++label) {
    for (int bin = 0; bin < totalColumn(); ++bin) sum += curve_[counts_[cellOf(label, bin)]];
  }
  return sum;
}

int64_t CountTerms::labelEnergy() const {
  int64_t sum = 0;
  for (Label label = 0; label < std::ssize(labelCosts_); ++label) {
    if (population(label) > 0) sum += labelCosts_[label];
  }
  return sum;
}

int64_t CountTerms::relabel(Site site, Label from, Label to) {
  int64_t change = 0;
  if (--counts_[cellOf(from, totalColumn())] == 0) change -= labelCosts_[from];
  if (counts_[cellOf(to, totalColumn())]++ == 0) change += labelCosts_[to];
  if (hasHistogram()) {
    const int left = --counts_[cellOf(from, bins_[site])];
    const int found = counts_[cellOf(to, bins_[site])]++;
    change += curve_[left] - curve_[left + 1] + curve_[found + 1] - curve_[found];
  }
  return change;
}

int64_t CountTerms::change(int cell, int sites) const {
  const int count = counts_[cell];
  if (isTotal(cell)) return labelCosts_[labelOf(cell)] * ((count + sites > 0) - (count > 0));
  return curve_[count + sites] - curve_[count];
}

int64_t CountTerms::boundOnChange(int cell, int sites) const {
  if (sites == 0) return 0;
  if (isTotal(cell)) return change(cell, sites);
  const int count = counts_[cell];
  const int n = count + sites;
  int64_t lowest = std::numeric_limits<int64_t>::max();
  for (const int t : Touches(count, std::min(count, n), std::max(count, n)))
    lowest = std::min(lowest, lineAt(t, n));
  return lowest - curve_[count];
}

void CountTerms::clearGroups() {
  for (const Group& group : groups_) groupIndex_[group.cell] = -1;
  groups_.clear();
  bends_.clear();
}

CountTerms::Group& CountTerms::groupOf(int cell, bool joining) {
  if (groupIndex_[cell] < 0) {
    groupIndex_[cell] = static_cast<int32_t>(groups_.size());
    groups_.push_back({cell, joining});
  }
  return groups_[groupIndex_[cell]];
}

void CountTerms::addBend(Group& group, int64_t offset, int64_t drop) {
  if (offset <= 0) {
    group.slope -= drop;
  } else if (offset < drop * group.members) {
    bends_.push_back({offset, drop, 0});
    ++group.endBend;
  }
}

void CountTerms::shape(Group& group) {
  group.firstBend = group.endBend = static_cast<int>(bends_.size());
  const int count = counts_[group.cell];
  const int low = count - (group.joining ? group.atAlpha : group.members - group.atAlpha);
  const int high = low + group.members;
  if (isTotal(group.cell)) {
    const int64_t cost = labelCosts_[labelOf(group.cell)];
    if (low > 0) return;
    group.slope = group.joining ? cost : 0;
    addBend(group, group.joining ? cost : cost * (high - 1), cost);
    return;
  }

  const Touches touches(count, low, high);
  group.slope = group.joining ? slopeAt(*touches.begin()) : -slopeAt(touches.end()[-1]);
  for (const int* t = touches.begin(); t + 1 < touches.end(); ++t) {
    const int64_t drop = slopeAt(t[0]) - slopeAt(t[1]);
    const int64_t offset = lineAt(t[1], low) - lineAt(t[0], low);
    addBend(group, group.joining ? offset : drop * group.members - offset, drop);
  }
}

void CountTerms::addTo(BinaryEnergy& energy, Label alpha, std::span<const Site> sites,
                       std::span<const Label> others, std::span<const Label> labels) {
  if (!hasHistogram() && !hasLabelCosts()) return;
  clearGroups();
  const bool alphaMayVanish =
      labelCosts_[alpha] != 0 && std::ranges::any_of(sites, [&](Site site) { return labels[site] == alpha; });
  const auto forEachCellOf = [&](size_t i, auto visit) {
    if (hasHistogram()) {
      visit(cellOfSite(sites[i], others[i]), false);
      visit(cellOfSite(sites[i], alpha), true);
    }
    if (labelCosts_[others[i]] != 0) visit(cellOf(others[i], totalColumn()), false);
    if (alphaMayVanish) visit(cellOf(alpha, totalColumn()), true);
  };
  for (size_t i = 0; i < sites.size(); ++i) {
    forEachCellOf(i, [&](int cell, bool joining) {
      Group& group = groupOf(cell, joining);
      ++group.members;
      group.atAlpha += labels[sites[i]] == alpha;
    });
  }

  // A bend is a hub that drains its members or one that feeds them. The two differ by a linear term, and the
  // one with less flow to move is taken.
  const auto drains = [](const Group& group, const Bend& bend) {
    return 2 * bend.offset < bend.drop * group.members;
  };
  for (Group& group : groups_) {
    shape(group);
    for (int b = group.firstBend; b < group.endBend; ++b) {
      Bend& bend = bends_[b];
      bend.hub = energy.addVariable();
      energy.addLinear(bend.hub, bend.offset - (drains(group, bend) ? 0 : bend.drop * group.members));
      if (drains(group, bend)) group.slope -= bend.drop;
    }
  }
  for (int i = 0; i < std::ssize(sites); ++i) {
    forEachCellOf(i, [&](int cell, bool) {
      const Group& group = groups_[groupIndex_[cell]];
      energy.addLinear(i, group.slope);
      for (int b = group.firstBend; b < group.endBend; ++b) {
        const Bend& bend = bends_[b];
        if (drains(group, bend)) {
          energy.addImplication(i, bend.hub, bend.drop);
        } else {
          energy.addImplication(bend.hub, i, bend.drop);
        }
      }
    });
  }
}

}  // namespace histocut::detail
