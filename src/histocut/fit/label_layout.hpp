#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "histocut/energy/labelling.hpp"

namespace histocut::detail {

/// A reach that needs no path from the border.
inline constexpr int everywhere = 0;

/// Where each label of a Labelling lies and what it touches, as of the last update.
class LabelLayout {
 public:
  struct Neighbour {
    Label label;
    int64_t borderCost;  ///< The sum of the pairwise costs between the two labels.
  };

  /// Both must outlive the object. A grid must have 4 neighbours.
  LabelLayout(const Labelling& labelling, const Pairwise& pairwise)
      : labelling_(labelling), pairwise_(pairwise), reached_(labelling.labels().size()) {}

  void update(Label labelCount);

  /// Records that `first` has taken all the sites of `second`.
  void join(Label first, Label second);

  /// Sorted, unless joined since. Outliers are not listed.
  std::span<const Site> members(Label label) const { return places_[label].members; }
  std::span<const Neighbour> neighbours(Label label) const { return places_[label].neighbours; }
  int64_t borderCost(Label first, Label second) const;

  /// The sites of other labels for which admits(site) holds: all of them, or those joined to the label's
  /// border by a path of at most `steps` such sites. The span lasts until the next call.
  template <typename Admits>
  std::span<const Site> reach(Label label, int steps, Admits admits) {
    found_.clear();
    const auto visit = [&](Site site) {
      if (reached_[site] != 0 || labelling_.labels()[site] == label || !admits(site)) return;
      reached_[site] = 1;
      found_.push_back(site);
    };
    if (steps == everywhere) {
      for (Site site = 0; site < labelling_.graph().siteCount(); ++site) visit(site);
    } else {
      for (const Site site : places_[label].rim) visit(site);
      size_t next = 0;
      for (int step = 1; step < steps && next < found_.size(); ++step) {
        for (const size_t end = found_.size(); next < end; ++next) {
          const Site site = found_[next];
          labelling_.graph().forEachEdgeAt(site,
                                           [&](const Edge& edge) { visit(edge.first + edge.second - site); });
        }
      }
    }
    for (const Site site : found_) reached_[site] = 0;
    return found_;
  }

 private:
  struct Place {
    std::vector<Site> members;
    std::vector<Site> rim;  ///< The sites just outside, some more than once.
    std::vector<Neighbour> neighbours;
  };

  void addBorder(Label label, Label other, int64_t cost);
  void addEdge(const Edge& edge);

  const Labelling& labelling_;
  const Pairwise& pairwise_;
  std::vector<Place> places_;
  std::vector<uint8_t> reached_;
  std::vector<Site> found_;
};

}  // namespace histocut::detail
