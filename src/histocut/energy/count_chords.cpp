// The wasm compiles this file for size.
#include "histocut/energy/count_chords.hpp"

#include <algorithm>

namespace histocut::detail {

void CountChords::reset(const CountTerms& terms, Label alpha, int64_t maxShare, bool roundsUp) {
  for (const int cell : cells_) tallies_[cell] = {};
  for (const int cell : sums_) tallies_[cell] = {};
  cells_.clear();
  sums_.clear();
  tallies_.resize(terms.cellCount());
  terms_ = &terms;
  alpha_ = alpha;
  maxShare_ = maxShare;
  roundsUp_ = roundsUp;
}

/// Calls visit(a members' tally, the cell of a sum that it feeds).
template <typename Visit>
void CountChords::forEachSum(Visit visit) {
  if (!terms_->hasHistogram()) return;
  for (const int cell : cells_) {
    const Label label = terms_->labelOf(cell);
    visit(tallies_[cell], cell + terms_->cellOf(alpha_ - label, 0));
    if (terms_->hasLabelCosts()) visit(tallies_[cell], terms_->cellOf(label, terms_->totalColumn()));
  }
}

void CountChords::closeMembers(bool crowds) {
  forEachSum([&](const Tally& own, int sum) {
    if (tallies_[sum].members == 0) sums_.push_back(sum);
    tallies_[sum].members += own.members;
  });
  for (const int sum : sums_) {
    if (!crowds && terms_->labelOf(sum) == alpha_) tallies_[sum].members = 1;
  }
}

void CountChords::clearShortlist() {
  for (const int cell : cells_) tallies_[cell].listed = 0;
}

void CountChords::sumListed() {
  for (const int sum : sums_) tallies_[sum].listed = 0;
  forEachSum([&](const Tally& own, int sum) { tallies_[sum].listed += own.listed; });
}

void CountChords::narrow() {
  sumListed();
  for (const int sum : sums_) {
    if (terms_->labelOf(sum) == alpha_) tallies_[sum].members = tallies_[sum].listed;
  }
  clearShortlist();
}

void CountChords::redraw(int cell) {
  Tally& tally = tallies_[cell];
  const int rest = tally.members - tally.listed;
  tally.step = 0;
  if (rest == 0) return;
  const int sign = terms_->labelOf(cell) == alpha_ ? 1 : -1;
  const int64_t gain =
      terms_->boundOnChange(cell, sign * tally.listed) - terms_->change(cell, sign * tally.members);
  const int64_t remainder = gain % rest;
  const int64_t share = std::min(gain / rest + (roundsUp_ ? remainder > 0 : -(remainder < 0)), maxShare_);
  // Rounding must not take a site off a growing shortlist.
  tally.step = tally.listed > 0 ? std::max<int64_t>(share - tally.share, 0) : share - tally.share;
  tally.share += tally.step;
}

bool CountChords::update() {
  sumListed();
  for (const int cell : cells_) redraw(cell);
  for (const int sum : sums_) redraw(sum);
  forEachSum([&](Tally& own, int sum) { own.step += tallies_[sum].step; });
  return std::ranges::any_of(cells_, [&](int cell) { return step(cell) != 0; });
}

}  // namespace histocut::detail
