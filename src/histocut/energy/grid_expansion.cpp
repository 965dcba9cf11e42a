#include "histocut/energy/grid_expansion.hpp"

#include <algorithm>
#include <cstdlib>

#include "histocut/energy/binary_energy.hpp"

namespace histocut {
namespace {

template <typename C>
constexpr C bottomless = -96 * basicCostLimit<C>;

template <typename T>
void growTo(std::vector<T>& values, size_t size) {
  if (values.size() < size) values.resize(size);
}

/// Turns a row of edge costs into capacities. `now` and `firstMoved` become the two sites' linear terms.
template <typename C>
void reduceRow(int count, C* __restrict now, C* __restrict firstMoved, const C* __restrict secondMoved,
               C* __restrict forward, C* __restrict backward) {
  for (int i = 0; i < count; ++i) {
    const PairCut<C> cut = reducePair<C>(now[i], secondMoved[i], firstMoved[i], 0);
    now[i] = cut.first;
    firstMoved[i] = cut.second;
    forward[i] = cut.forward;
    backward[i] = cut.backward;
  }
}

template <typename C>
void subtractRow(int count, C* __restrict values, const C* __restrict amounts) {
  for (int i = 0; i < count; ++i) values[i] -= amounts[i];
}

/// Pushes all the excess that fits along a row of parallel arcs. Tails and heads may overlap.
template <typename C>
void pushRow(int count, C* tails, C* heads, C* __restrict along, C* __restrict against, C* __restrict flows) {
  for (int i = 0; i < count; ++i) {
    const C flow = std::min(std::max<C>(tails[i], 0), along[i]);
    tails[i] -= flow;
    along[i] -= flow;
    against[i] += flow;
    flows[i] = -flow;
  }
  subtractRow(count, heads, flows);
}

}  // namespace

template <typename C>
template <int Directions>
struct GridExpansion<C>::Network {
  C* excesses;
  C* residuals;
  int nodeCount;
  int stride;

  C& excess(int node) const { return excesses[node]; }
  static constexpr int degree(int /*node*/) { return 2 * Directions; }
  static constexpr int cursor(int /*node*/) { return 0; }
  static void setCursor(int /*node*/, int /*i*/) {}
  ResidualArc<C> arc(int node, int i) const {
    const int step = gridSteps[i / 2].dy * stride + gridSteps[i / 2].dx;
    const int first = i % 2 == 0 ? node : node - step;
    return {i % 2 == 0 ? node + step : first, residuals[i * nodeCount + first],
            residuals[(i ^ 1) * nodeCount + first]};
  }
};

template <typename C>
void GridExpansion<C>::build(const SiteGraph& graph, const BasicPairwise<C>& pairwise,
                             std::span<const Label> labels, std::span<const C> presentCosts, Label alpha,
                             const Rect& area, std::span<const C> costs) {
  const int width = area.width();
  area_ = area;
  stride_ = width + 2;
  nodeCount_ = stride_ * (area.height() + 2);
  directions_ = graph.directions();
  growTo(excess_, nodeCount_);
  growTo(residual_, static_cast<size_t>(2 * directions_) * nodeCount_);
  growTo(rows_, 3 * static_cast<size_t>(stride_));
  C* const now = rows_.data();
  C* const firstMoved = now + stride_;
  C* const secondMoved = firstMoved + stride_;

  const auto startRow = [&](int y) {
    C* const __restrict excess = gains(y);
    if (y < area.top || y == area.bottom) {
      std::fill_n(excess - 1, stride_, bottomless<C>);
      return;
    }
    excess[-1] = excess[width] = bottomless<C>;
    const C* const offered = costs.data() + (y - area.top) * width;
    const C* const present = presentCosts.data() + y * graph.width() + area.left;
    const Label* const label = labels.data() + y * graph.width() + area.left;
    for (int i = 0; i < width; ++i) {
      const C gain = present[i] - std::min(offered[i], basicCostLimit<C>);
      excess[i] = (offered[i] == basicForbidden<C>) | (label[i] == alpha) ? bottomless<C> : gain;
    }
  };

  const Rect inside = area.grown(1).intersection(graph.bounds());
  startRow(area.top - 1);
  for (int y = area.top - 1; y < area.bottom; ++y) {
    startRow(y + 1);
    for (int direction = 0; direction < directions_; ++direction) {
      const auto [dx, dy] = gridSteps[direction];
      const int left = inside.left + (dx < 0);
      const int count = y >= inside.top && y + dy < inside.bottom ? inside.width() - std::abs(dx) : 0;
      const int rowStart = nodeAt(area.left - 1, y);
      const int node = nodeAt(left, y);
      for (C* const plane : {forward(direction), backward(direction)}) {
        std::fill(plane + rowStart, plane + node, 0);
        std::fill(plane + node + count, plane + rowStart + stride_, 0);
      }
      if (count == 0) continue;
      const Site site = y * graph.width() + left;
      pairwise.expansionCosts({direction * graph.siteCount() + site, site, site + dy * graph.width() + dx},
                              count, labels.data(), alpha, now, firstMoved, secondMoved);
      reduceRow(count, now, firstMoved, secondMoved, forward(direction) + node, backward(direction) + node);
      subtractRow(count, excess_.data() + node, now);
      subtractRow(count, excess_.data() + node + stepOf(direction), firstMoved);
    }
  }
}

/// Sweeps the excess down the rows and back up, and sideways within each. No heights guide it, which is
/// allowed: any flow is a valid start.
template <typename C>
void GridExpansion<C>::spreadExcess() {
  const auto push = [&](int y, int direction, bool forwards) {
    const int tail = nodeAt(area_.left, y);
    const int head = forwards ? tail + stepOf(direction) : tail - stepOf(direction);
    C* const ahead = forward(direction) + (forwards ? tail : head);
    C* const behind = backward(direction) + (forwards ? tail : head);
    pushRow(area_.width(), excess_.data() + tail, excess_.data() + head, forwards ? ahead : behind,
            forwards ? behind : ahead, rows_.data());
  };
  for (int y = area_.top; y < area_.bottom; ++y) {
    for (int direction = 0; direction < directions_; ++direction) push(y, direction, true);
  }
  for (int y = area_.bottom - 1; y >= area_.top; --y) {
    for (int direction = 0; direction < directions_; ++direction) push(y, direction, false);
  }
}

template <typename C>
std::span<const int32_t> GridExpansion<C>::cut() {
  spreadExcess();
  growTo(sources_, nodeCount_);
  size_t count = 0;
  for (int node = 0; node < nodeCount_; ++node) {
    sources_[count] = node;
    count += excess_[node] > 0;
  }
  if (count == 0) return {};
  solver_.reset(nodeCount_);
  const std::span<const int32_t> sources(sources_.data(), count);
  return directions_ == 2
             ? solver_.solve(Network<2>{excess_.data(), residual_.data(), nodeCount_, stride_}, sources)
             : solver_.solve(Network<4>{excess_.data(), residual_.data(), nodeCount_, stride_}, sources);
}

template class GridExpansion<int32_t>;
template class GridExpansion<int64_t>;

}  // namespace histocut
