// The wasm compiles this file for size.
#include "histocut/mask/simplify.hpp"

#include <algorithm>
#include <span>
#include <utility>

namespace histocut::detail {
namespace {

using Chain = std::span<const Corner>;

/// Below this depth chains are halved. Combs and spirals would otherwise take quadratic time.
constexpr int maxGreedyDepth = 24;

struct Farthest {
  size_t index = 0;
  double squaredDistance = 0;
};

/// The corner farthest from the segment between the chain's ends.
Farthest farthestFromChord(Chain chain) {
  const Corner start = chain.front();
  const double dx = chain.back().x - start.x;
  const double dy = chain.back().y - start.y;
  const double squaredLength = std::max(dx * dx + dy * dy, 1.0);
  Farthest farthest{chain.size() / 2, 0};
  for (size_t i = 1; i + 1 < chain.size(); ++i) {
    const double x = chain[i].x - start.x;
    const double y = chain[i].y - start.y;
    const double along = std::clamp((x * dx + y * dy) / squaredLength, 0.0, 1.0);
    const double squared = (x - along * dx) * (x - along * dx) + (y - along * dy) * (y - along * dy);
    if (squared > farthest.squaredDistance) farthest = {i, squared};
  }
  return farthest;
}

/// Whether the chain is alone in a convex region around it: its bounding box, cut down to the narrowest
/// strip along the chord. Another ring may touch one end; at both, the two could come to share the chord.
bool isAlone(Chain chain, const CornerIndex& corners) {
  const Corner start = chain.front();
  const Corner end = chain.back();
  const int touches = corners.count(start.y, start.x, start.x) + corners.count(end.y, end.x, end.x) - 2;
  if (touches == 2) return false;

  const double dx = end.x - start.x;
  const double dy = end.y - start.y;
  Corner least = start;
  Corner most = start;
  double leastOffset = 0;
  double mostOffset = 0;
  for (const Corner& corner : chain) {
    least = {std::min(least.x, corner.x), std::min(least.y, corner.y)};
    most = {std::max(most.x, corner.x), std::max(most.y, corner.y)};
    const double offset = (corner.x - start.x) * dy - (corner.y - start.y) * dx;
    leastOffset = std::min(leastOffset, offset);
    mostOffset = std::max(mostOffset, offset);
  }
  if (dy < 0) std::swap(leastOffset, mostOffset);

  int others = -static_cast<int>(chain.size()) - touches;
  for (int y = least.y; y <= most.y && others <= 0; ++y) {
    double left = least.x;
    double right = most.x;
    if (dy != 0) {
      left = std::max(left, start.x + (leastOffset + (y - start.y) * dx) / dy);
      right = std::min(right, start.x + (mostOffset + (y - start.y) * dx) / dy);
    }
    others += corners.count(y, left, right);
  }
  return others == 0;
}

/// Appends the corners to keep, all but the chain's last.
void keepCorners(Chain chain, int depth, double tolerance, const CornerIndex& corners, Ring& kept) {
  const Farthest farthest = farthestFromChord(chain);
  // The first two rounds always split, which leaves a ring four corners.
  const bool isClose = depth >= 2 && farthest.squaredDistance <= tolerance * tolerance;
  if (chain.size() == 2 || (isClose && isAlone(chain, corners))) {
    kept.push_back(chain.front());
    return;
  }
  const size_t split = depth < maxGreedyDepth ? farthest.index : chain.size() / 2;
  keepCorners(chain.first(split + 1), depth + 1, tolerance, corners, kept);
  keepCorners(chain.subspan(split), depth + 1, tolerance, corners, kept);
}

}  // namespace

int CornerIndex::count(int y, double left, double right) const {
  const auto end = x.begin() + lineStart[y + 1];
  const auto first = std::lower_bound(x.begin() + lineStart[y], end, left);
  return static_cast<int>(std::find_if(first, end, [&](int at) { return at > right; }) - first);
}

void simplify(Ring& ring, double tolerance, const CornerIndex& corners) {
  if (ring.size() == 4) return;
  ring.push_back(ring.front());
  Ring kept;
  keepCorners(ring, 0, tolerance, corners, kept);
  ring = std::move(kept);
}

}  // namespace histocut::detail
