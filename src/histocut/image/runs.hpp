#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "histocut/core/function_ref.hpp"
#include "histocut/core/plane.hpp"
#include "histocut/core/run.hpp"

/// Masks as runs along rows, so that work on them follows their outline rather than their area.
namespace histocut::detail {

/// The longest runs of pixels that are not 0, in reading order.
std::vector<Run> findRuns(const MaskView& mask);

/// The same, split wherever the value changes.
std::vector<LabelledRun> findEqualRuns(const PlaneView<uint8_t>& plane);

/// Appends the parts of a run in which the plane has one value, which may be 0.
void splitByValue(const PlaneView<uint8_t>& plane, const Run& run, std::vector<LabelledRun>& parts);

/// The smallest rectangle around the pixels that are not 0.
Rect boundsOf(const MaskView& mask);
/// The same for those of one label, which is not 0.
Rect boundsOf(const PlaneView<uint8_t>& labels, uint8_t label);

/// Whether any pixel of an area is 0, and whether any is not.
std::pair<bool, bool> sidesIn(const MaskView& mask, const Rect& area);

/// The piece of each run, numbered from 0 in order of appearance. The runs are in reading order. Two in
/// adjacent rows are of one piece if they touch, even by a corner, and `joins` them.
std::vector<int> numberPieces(std::span<const Run> runs, FunctionRef<bool(const Run&, const Run&)> joins);

/// The 8-connected pieces of a mask.
class Pieces {
 public:
  explicit Pieces(const MaskView& mask);

  int count() const { return count_; }
  /// For each piece, whether `other` is not 0 at one of its pixels.
  std::vector<bool> touching(const MaskView& other) const;
  /// Writes `value` over the pieces that are not `kept`.
  void paintAllBut(const std::vector<bool>& kept, Mask& mask, uint8_t value) const;

 private:
  std::vector<Run> runs_;
  std::vector<int> pieceOfRun_;
  int count_ = 0;
};

/// Clears the pieces of `mask` that hold no pixel of `seeds`.
void keepPiecesTouching(Mask& mask, const MaskView& seeds);

/// 255 where the mask is 0, and the reverse.
Mask inverted(Mask mask);

/// The mask grown by `radius` along both axes.
Mask dilated(const MaskView& mask, int radius);

}  // namespace histocut::detail
