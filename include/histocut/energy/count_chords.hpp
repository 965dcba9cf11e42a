#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "histocut/energy/count_terms.hpp"

namespace histocut::detail {

/// An optimistic, linear stand-in for the count terms of one expansion, so that a cut without hubs can rule
/// most sites out. A concave term lies above its chord; so each member of a count is credited with an equal
/// share of what all that are not yet on the shortlist would gain together.
///
/// If no set of further sites gains even then, the best move lies within the shortlist U: for any move S,
/// submodularity gives E(S ∩ U) <= E(S) + E(U) − E(S ∪ U) <= E(S).
///
/// Sites are known by their cells (CountTerms::cellOfSite): all in one cell get the same credit.
class CountChords {
 public:
  /// Starts an expansion with no members. No share of a term will exceed `maxShare`. The proof above needs
  /// shares rounded up, but that also lists every site of a tie, as in a flat image.
  void reset(const CountTerms& terms, Label alpha, int64_t maxShare, bool roundsUp);

  /// Adds a site that may take alpha.
  void addMember(int cell) {
    if (tallies_[cell].members++ == 0) cells_.push_back(cell);
  }

  /// Ends the adding. Without `crowds`, a site that joins alpha is credited only with what it would gain
  /// alone.
  void closeMembers(bool crowds);

  void clearShortlist();
  void shortlist(int cell) { ++tallies_[cell].listed; }

  /// Supposes that no site beyond the shortlist joins alpha, and clears the list. The counts that sites leave
  /// keep their chords: narrowing those too loses the moves in which one label absorbs another.
  void narrow();

  /// Draws the chords anew. Returns whether any credit changed.
  bool update();

  /// How much the last update raised the credit of a cell's members.
  int64_t step(int cell) const { return tallies_[cell].step; }

 private:
  struct Tally {
    int32_t members = 0;
    int32_t listed = 0;
    int64_t share = 0;
    int64_t step = 0;
  };

  template <typename Visit>
  void forEachSum(Visit visit);
  void sumListed();
  void redraw(int cell);

  const CountTerms* terms_ = nullptr;
  Label alpha_ = 0;
  int64_t maxShare_ = 0;
  bool roundsUp_ = true;
  std::vector<Tally> tallies_;  ///< One for each cell.
  std::vector<int32_t> cells_;  ///< The members' own.
  std::vector<int32_t> sums_;   ///< The cells that several of those feed: alpha's bins, and labels' totals.
};

}  // namespace histocut::detail
