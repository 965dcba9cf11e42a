// The wasm compiles this file for size.
#include "histocut/mask/polygons.hpp"

#include <limits>
#include <numeric>
#include <utility>

#include "histocut/core/error.hpp"
#include "histocut/image/runs.hpp"
#include "histocut/mask/limits.hpp"
#include "histocut/mask/simplify.hpp"

namespace histocut {

using namespace detail;

namespace {

/// The outline as a linked list of the vertical sides of the rows' runs, so that after one scan the work
/// follows the outline's length. Run r has sides 2r (left, walked upwards) and 2r + 1 (right, downwards).
class Outline {
 public:
  explicit Outline(const MaskView& mask) : height_(mask.height) {
    findSides(mask);
    next_.resize(sideX_.size());
    for (int y = 0; y <= height_; ++y) linkAlongLine(y);
  }

  const CornerIndex& corners() const { return corners_; }

  std::vector<Polygon> trace() {
    std::vector<Polygon> polygons;
    std::vector<int> polygonOfPiece(piece_.size());
    for (int y = 0; y < height_; ++y) {
      for (int side = rowStart(y); side < rowStart(y + 1); ++side) {
        if (next_[side] == walked) continue;
        // Reading order meets an outer ring at a left side, and a hole at a right side.
        if (isLeft(side)) {
          polygonOfPiece[pieceOf(side)] = static_cast<int>(polygons.size());
          polygons.push_back({walk(side, y), {}});
        } else {
          polygons[polygonOfPiece[pieceOf(side)]].holes.push_back(walk(side, y));
        }
      }
    }
    return polygons;
  }

 private:
  static constexpr int walked = -1;

  static bool isLeft(int side) { return side % 2 == 0; }

  /// The rows above and below the mask are empty.
  int rowStart(int y) const { return rowStart_[std::clamp(y, 0, height_)]; }

  void findSides(const MaskView& mask) {
    const std::vector<Run> runs = findRuns(mask);
    rowStart_.resize(height_ + 1);
    sideX_.reserve(2 * runs.size());
    for (const Run& run : runs) {
      sideX_.push_back(run.left);
      sideX_.push_back(run.right);
      rowStart_[run.y + 1] += 2;
    }
    std::partial_sum(rowStart_.begin(), rowStart_.end(), rowStart_.begin());
    piece_ =
        numberPieces(runs, [](const Run& a, const Run& b) { return a.left < b.right && b.left < a.right; });
  }

  int pieceOf(int side) const { return piece_[side / 2]; }

  /// Whether the side in the upper row comes before that in the lower. They tie where two object pixels
  /// touch diagonally. Crossing over there only within one piece is what keeps a ring from meeting itself.
  bool comesFirst(int above, int below) const {
    if (sideX_[above] != sideX_[below]) return sideX_[above] < sideX_[below];
    return isLeft(above) == (pieceOf(above) == pieceOf(below));
  }

  /// Taken from left to right, the sides that end on the line above row y are joined in pairs.
  void linkAlongLine(int y) {
    const int split = rowStart(y);
    const int end = rowStart(y + 1);
    int above = rowStart(y - 1);
    int below = split;
    const auto take = [&] {
      return below == end || (above < split && comesFirst(above, below)) ? above++ : below++;
    };
    while (above < split || below < end) {
      int from = take();
      int to = take();
      if (sideX_[from] != sideX_[to]) {
        corners_.x.push_back(sideX_[from]);
        corners_.x.push_back(sideX_[to]);
      }
      if (isLeft(from) == (from < split)) std::swap(from, to);
      next_[from] = to;
    }
    if (corners_.x.size() > maxOutlineCorners) {
      fail(ErrorCode::TooLarge, {"mask has an outline of more than ", maxOutlineCorners,
                                 " corners, which is the limit for polygons"});
    }
    corners_.lineStart.push_back(static_cast<int>(corners_.x.size()));
  }

  Ring walk(int side, int row) {
    scratch_.clear();
    for (int y = isLeft(side) ? row : row + 1; next_[side] != walked; y += isLeft(side) ? -1 : 1) {
      const int following = std::exchange(next_[side], walked);
      if (sideX_[following] != sideX_[side]) {
        scratch_.push_back({sideX_[side], y});
        scratch_.push_back({sideX_[following], y});
      }
      side = following;
    }
    return scratch_;
  }

  int height_;
  std::vector<int> sideX_;
  std::vector<int> rowStart_;
  std::vector<int> next_;
  std::vector<int> piece_;  ///< For each run. Pieces are 4-connected.
  CornerIndex corners_;
  Ring scratch_;
};

}  // namespace

std::vector<Polygon> toPolygons(const MaskView& mask, const PolygonOptions& options) {
  requireMask("mask", mask);
  if (!(options.tolerance >= 0 && options.tolerance <= std::numeric_limits<double>::max())) {
    failInvalid({"tolerance is ", options.tolerance, "; it must be a finite number of pixels, 0 or more"});
  }
  Outline outline(mask);
  std::vector<Polygon> polygons = outline.trace();
  if (options.tolerance == 0) return polygons;
  for (Polygon& polygon : polygons) {
    simplify(polygon.outer, options.tolerance, outline.corners());
    for (Ring& hole : polygon.holes) simplify(hole, options.tolerance, outline.corners());
  }
  return polygons;
}

}  // namespace histocut
