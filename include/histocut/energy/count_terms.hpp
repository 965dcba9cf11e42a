#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "histocut/energy/binary_energy.hpp"
#include "histocut/energy/site_graph.hpp"

namespace histocut::detail {

/// The terms that depend on how many sites have a label: the histogram term, −weight · n ln n for the n sites
/// of each label in each bin (Nilsson 2015, 2.29), and a cost for each label in use (2.38). Both are concave.
///
/// A move sees −n ln n as the lowest of a few lines. Each passes through the curve at two neighbouring counts
/// (t, t + 1): t = c, 2c + 1, 4c + 3, ... above the present count c, and t = c − 1, (c − 1) / 2, ... below
/// it. This bound is exact for a change of one site and never too low, so what lowers it lowers the true
/// term. It is too high by at most 0.07 · weight · n. Each bend within the move's reach costs one hub
/// variable; the others are linear there, and cost nothing.
class CountTerms {
 public:
  explicit CountTerms(std::span<const Label> labels);

  /// `bins` holds any number for each site; equal numbers share a bin.
  void setHistogram(std::span<const uint32_t> bins, double weight, std::span<const Label> labels);
  void setLabelCost(Label label, int64_t cost);

  /// Makes room for a label that may be new.
  void admit(Label label);

  bool hasHistogram() const { return !bins_.empty(); }
  bool hasLabelCosts() const { return hasLabelCosts_; }
  int population(Label label) const;
  int64_t histogramEnergy() const;
  int64_t labelEnergy() const;

  /// Counts a site under another label, and returns the change in energy.
  int64_t relabel(Site site, Label from, Label to);

  /// Adds the terms to a move in which variable i is 1 if sites[i] takes `alpha`, and 0 if it takes
  /// others[i]. The cost of an unused `alpha` is left out, since every move but the empty one pays it.
  void addTo(BinaryEnergy& energy, Label alpha, std::span<const Site> sites, std::span<const Label> others,
             std::span<const Label> labels);

  /// A cell is one count: a label's sites in one bin, or in all.
  size_t cellCount() const { return counts_.size(); }
  Label labelOf(int cell) const { return cell / columns_; }

  int cellOf(Label label, int column) const { return label * columns_ + column; }
  int totalColumn() const { return columns_ - 1; }

  /// The narrowest count that a site with this label is in.
  int cellOfSite(Site site, Label label) const { return cellOf(label, hasHistogram() ? bins_[site] : 0); }

  /// What it costs to add `sites`, which may be negative, to one count: in truth, and as a move sees it.
  int64_t change(int cell, int sites) const;
  int64_t boundOnChange(int cell, int sites) const;

 private:
  /// min(0, offset − drop · k), where k of a group's members take alpha.
  struct Bend {
    int64_t offset;
    int64_t drop;
    int hub;
  };

  /// The sites of a move that can change one count. It costs slope · k plus its bends.
  struct Group {
    int cell;
    bool joining;  ///< Whether the count is alpha's, and so grows with k.
    int members = 0;
    int atAlpha = 0;  ///< k at present, which is 0 in an expansion.
    int64_t slope = 0;
    int firstBend = 0;
    int endBend = 0;
  };

  bool isTotal(int cell) const { return cell % columns_ == totalColumn(); }
  int64_t slopeAt(int t) const { return curve_[t + 1] - curve_[t]; }
  int64_t lineAt(int t, int n) const { return curve_[t] + slopeAt(t) * (n - t); }
  void recount(std::span<const Label> labels);
  void clearGroups();
  Group& groupOf(int cell, bool joining);
  void shape(Group& group);
  void addBend(Group& group, int64_t offset, int64_t drop);

  std::vector<int32_t> bins_;    ///< Renumbered from 0, without gaps.
  int columns_ = 1;              ///< One for each bin, then one for the total.
  std::vector<int32_t> counts_;  ///< A row of cells for each label.
  std::vector<int64_t> curve_;   ///< −weight · n ln n, summed from rounded steps so that it stays concave.
  std::vector<int64_t> labelCosts_;  ///< One for each row.
  bool hasLabelCosts_ = false;

  std::vector<int32_t> groupIndex_;  ///< For each cell; −1 if the move has no group there.
  std::vector<Group> groups_;
  std::vector<Bend> bends_;
};

}  // namespace histocut::detail
