#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "histocut/core/math.hpp"
#include "histocut/energy/count_terms.hpp"

namespace histocut {

/// An optimistic, linear stand-in for the count terms of one expansion, so that a cut without hubs can rule
/// most sites out. A concave term lies above its chord; so each member of a count is credited with an equal
/// share of what all that are not yet on the shortlist would gain together.
///
/// If no set of further sites gains even then, the best move lies within the shortlist U: for any move S,
/// submodularity gives E(S ∩ U) <= E(S) + E(U) − E(S ∪ U) <= E(S).
class CountChords {
 public:
  /// Starts an expansion with no members. No site's share of a term will exceed `maxShare`.
  void reset(const CountTerms& terms, Label alpha, int64_t maxShare) {
    for (const int cell : cells_) tallies_[cell] = {};
    cells_.clear();
    tallies_.resize(terms.cellCount());
    terms_ = &terms;
    alpha_ = alpha;
    maxShare_ = maxShare;
  }

  /// Adds a site that may leave `label` for alpha.
  void addMember(Site site, Label label) {
    terms_->forEachCell(site, label, alpha_, [&](int cell, bool) {
      if (tallies_[cell].members++ == 0) cells_.push_back(cell);
    });
  }

  void clearShortlist() {
    for (const int cell : cells_) tallies_[cell].listed = 0;
  }

  void shortlist(Site site, Label label) {
    terms_->forEachCell(site, label, alpha_, [&](int cell, bool) { ++tallies_[cell].listed; });
  }

  /// Supposes that no site beyond the shortlist joins alpha, and clears the list. The counts that sites leave
  /// keep their chords: narrowing those too loses the moves in which one label absorbs another.
  void narrow() {
    for (const int cell : cells_) {
      Tally& tally = tallies_[cell];
      if (terms_->labelOf(cell) == alpha_) tally.members = tally.listed;
      tally.listed = 0;
    }
  }

  /// Draws the chords anew. Returns whether any share changed.
  bool update() {
    bool changed = false;
    for (const int cell : cells_) {
      Tally& tally = tallies_[cell];
      const int rest = tally.members - tally.listed;
      tally.step = 0;
      if (rest == 0) continue;
      const int sign = terms_->labelOf(cell) == alpha_ ? 1 : -1;
      const int64_t gain =
          terms_->boundOnChange(cell, sign * tally.listed) - terms_->change(cell, sign * tally.members);
      const int64_t share = std::min(gain > 0 ? divideUp<int64_t>(gain, rest) : gain / rest, maxShare_);
      // Rounding must not take a site off a growing shortlist.
      tally.step = tally.listed > 0 ? std::max<int64_t>(share - tally.share, 0) : share - tally.share;
      tally.share += tally.step;
      changed |= tally.step != 0;
    }
    return changed;
  }

  /// How much the last update raised a member's gain.
  int64_t step(Site site, Label label) const {
    int64_t sum = 0;
    terms_->forEachCell(site, label, alpha_, [&](int cell, bool) { sum += tallies_[cell].step; });
    return sum;
  }

 private:
  struct Tally {
    int32_t members = 0;
    int32_t listed = 0;
    int64_t share = 0;
    int64_t step = 0;
  };

  const CountTerms* terms_ = nullptr;
  Label alpha_ = 0;
  int64_t maxShare_ = 0;
  std::vector<Tally> tallies_;  ///< One for each cell.
  std::vector<int32_t> cells_;  ///< Those with members.
};

}  // namespace histocut
