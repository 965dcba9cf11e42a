#include "histocut/energy/grid_expansion.hpp"

#include <algorithm>
#include <cstdlib>
#include <functional>

#include "histocut/energy/binary_energy.hpp"
#include "histocut/flow/grid_min_cut.hpp"
#include "histocut/flow/push_relabel.hpp"

namespace histocut::detail {
namespace {

template <typename C>
constexpr C bottomless = -64 * basicCostLimit<C>;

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

/// Moves up to `wanted` along an edge, or against it if negative, and returns what fitted.
template <typename C>
C push(C wanted, C& forward, C& backward) {
  const C flow = std::min(std::max<C>(wanted, -backward), forward);
  forward -= flow;
  backward += flow;
  return flow;
}

/// Evens out the excesses of neighbours in a row. Returns how many are then positive.
template <typename C>
int evenAlongRow(int count, C* __restrict excess, C* __restrict forward, C* __restrict backward,
                 C* __restrict flows) {
  flows[0] = 0;
  for (int i = 0; i < count; ++i)
    flows[i + 1] = push<C>((excess[i] >> 1) - (excess[i + 1] >> 1), forward[i], backward[i]);
  excess[count] += flows[count];
  int positive = 0;
  for (int i = 0; i < count; ++i) {
    excess[i] += flows[i] - flows[i + 1];
    positive += excess[i] > 0;
  }
  return positive;
}

/// The same between two rows. Overshooting by half carries the flow further in fewer passes.
template <typename C>
void evenAcrossRows(int count, C* __restrict upper, C* __restrict lower, C* __restrict forward,
                    C* __restrict backward) {
  for (int i = 0; i < count; ++i) {
    const C half = (upper[i] >> 1) - (lower[i] >> 1);
    const C flow = push<C>(half + (half >> 1), forward[i], backward[i]);
    upper[i] -= flow;
    lower[i] += flow;
  }
}

/// Moves flow along each edge until its forward residual is as near to `wanted` as it can be.
template <typename C>
void pushTowards(int count, const C* __restrict wanted, C* __restrict forward, C* __restrict backward,
                 C* __restrict flows) {
  for (int i = 0; i < count; ++i) flows[i] = push<C>(forward[i] - wanted[i], forward[i], backward[i]);
}

}  // namespace

template <typename C>
struct GridExpansion<C>::Network {
  C* excesses;
  int degree;
  std::array<C*, 8> residuals{};  ///< By arc, then by the arc's tail.
  std::array<int, 8> steps{};

  explicit Network(GridExpansion& grid) : excesses(grid.excess_.data()), degree(2 * grid.directions_) {
    for (int direction = 0; direction < grid.directions_; ++direction) {
      steps[2 * direction] = grid.stepOf(direction);
      steps[2 * direction + 1] = -grid.stepOf(direction);
      residuals[2 * direction] = grid.forward(direction);
      residuals[2 * direction + 1] = grid.backward(direction) - grid.stepOf(direction);
    }
  }

  C& excess(int node) const { return excesses[node]; }
  static constexpr int begin(int /*node*/) { return 0; }
  int end(int /*node*/) const { return degree; }
  ResidualArc<C> arc(int node, int i) const {
    const int head = node + steps[i];
    return {head, i ^ 1, residuals[i][node], residuals[i ^ 1][head]};
  }
};

template <typename C>
void GridExpansion<C>::build(const SiteGraph& graph, const BasicPairwise<C>& pairwise,
                             std::span<const Label> labels, std::span<const C> presentCosts, Label alpha,
                             const Rect& area, std::span<const C> costs) {
  const int width = area.width();
  area_ = area;
  alpha_ = alpha;
  shape_ = graph.shape();
  directions_ = graph.directions();
  reach_ = shape_.step(directions_ - 1).dy;
  stride_ = width + 2;
  nodeCount_ = stride_ * (area.height() + 2 * margin());
  solved_ = false;
  growTo(excess_, nodeCount_);
  growTo(residual_, static_cast<size_t>(2 * directions_) * nodeCount_);
  growTo(rows_, 3 * static_cast<size_t>(stride_));
  C* const now = rows_.data();
  C* const firstMoved = now + stride_;
  C* const secondMoved = firstMoved + stride_;

  const auto clearOutside = [&](C* plane, int firstRow, int endRow) {
    std::fill(plane, plane + nodeAt(area.left - 1, firstRow), 0);
    std::fill(plane + nodeAt(area.left - 1, endRow), plane + nodeCount_, 0);
  };
  clearOutside(excess_.data(), area.top - reach_, area.bottom + reach_);
  for (int plane = 0; plane < 2 * directions_; ++plane) {
    clearOutside(residual_.data() + plane * nodeCount_, area.top - reach_, area.bottom);
  }

  const auto startRow = [&](int y) {
    C* const __restrict excess = excess_.data() + nodeAt(area.left, y);
    if (y < area.top || y >= area.bottom) {
      std::fill_n(excess - 1, stride_, bottomless<C>);
      return;
    }
    excess[-1] = excess[width] = bottomless<C>;
    const C* const offered = costs.data() + (y - area.top) * width;
    const C* const present = presentCosts.data() + y * graph.width() + area.left;
    const Label* const label = labels.data() + y * graph.width() + area.left;
    for (int i = 0; i < width; ++i) {
      const C gain = present[i] - std::min(offered[i], basicCostLimit<C>);
      excess[i] = ((offered[i] == basicForbidden<C>) | (label[i] == alpha)) ? bottomless<C> : gain;
    }
  };

  const Rect inside = area.grown(reach_).intersection(graph.bounds());
  for (int y = area.top - reach_; y < area.top; ++y) startRow(y);
  for (int y = area.top - reach_; y < area.bottom; ++y) {
    startRow(y + reach_);
    for (int direction = 0; direction < directions_; ++direction) {
      const auto [dx, dy] = shape_.step(direction);
      const int left = inside.left + (dx < 0);
      const bool hasEdges = y >= inside.top && shape_.columnsWithStep(y, direction).end > 0;
      const int count = hasEdges ? inside.width() - std::abs(dx) : 0;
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

template <typename C>
void GridExpansion<C>::keepFlow() {
  if (room_ == 0 && kept_.empty()) return;
  growTo(kept_, alpha_ + 1);
  auto& [area, residuals] = kept_[alpha_];
  const size_t size = static_cast<size_t>(directions_) * nodeCount_;
  if (size > residuals.size() + room_) return;
  room_ = room_ + residuals.size() - size;
  area = area_;
  residuals.resize(size);
  for (int direction = 0; direction < directions_; ++direction)
    std::copy_n(forward(direction), nodeCount_, residuals.data() + direction * nodeCount_);
}

/// Returns whether there was one to restore.
template <typename C>
bool GridExpansion<C>::restoreFlow() {
  if (alpha_ >= std::ssize(kept_) || kept_[alpha_].area != area_) return false;
  for (int y = area_.top - reach_; y < area_.bottom; ++y) {
    const int node = nodeAt(area_.left - 1, y);
    for (int direction = 0; direction < directions_; ++direction) {
      const C* const wanted = kept_[alpha_].residuals.data() + direction * nodeCount_ + node;
      pushTowards(stride_, wanted, forward(direction) + node, backward(direction) + node, rows_.data());
      subtractRow(stride_, excess_.data() + node, rows_.data());
      C* const heads = excess_.data() + node + stepOf(direction);
      std::transform(heads, heads + stride_, rows_.data(), heads, std::plus());
    }
  }
  return true;
}

/// One pass that moves each pair of neighbours towards equal excess; any flow is a valid start. Where
/// excesses and deficits are mixed, as noisy data costs make them, a few passes leave one sign, and nothing
/// to search for. Returns roughly how many excesses are left.
template <typename C>
int GridExpansion<C>::evenOutExcess() {
  int positive = 0;
  for (int y = area_.top - reach_; y < area_.bottom; ++y) {
    const int node = nodeAt(area_.left, y);
    C* const row = excess_.data() + node;
    for (int direction = 1; direction < directions_; ++direction) {
      evenAcrossRows(area_.width(), row, row + stepOf(direction), forward(direction) + node,
                     backward(direction) + node);
    }
    positive += evenAlongRow(area_.width(), row, forward(0) + node, backward(0) + node, rows_.data());
  }
  return positive;
}

template <typename C>
std::span<const int32_t> GridExpansion<C>::solve() {
  const bool isWarm = !solved_ && restoreFlow();
  int positive = 0;
  if (isWarm)
    positive = std::count_if(&excess_[0], &excess_[0] + nodeCount_, [](C excess) { return excess > 0; });
  // A pass costs about as much as searching from a few nodes in a hundred.
  const bool needsPasses = !solved_ && (!isWarm || positive > nodeCount_ / 64);
  int passes = 0;
  for (int before = isWarm ? positive : nodeCount_; needsPasses && passes < 10; before = positive) {
    positive = evenOutExcess();
    ++passes;
    if (positive < nodeCount_ / 16 && before - positive < nodeCount_ / 100) break;
  }
  solved_ = true;
  // Where both signs are still common, so much flow is left that searching for it path by path is slower.
  const bool isMixed = std::min(positive, nodeCount_ - positive) > nodeCount_ / 8 + 1024;
  const auto side = isMixed ? std::nullopt : search_.solve(Network(*this), nodeCount_, nodeCount_ / 2);
  if (isWarm || passes > 3) keepFlow();
  return side ? *side : pushAndRelabel();
}

/// Hands the residual graph of the area and its rim to minCut. It takes doubles, which hold every
/// capacity below 2^53. The flow that it finds is not kept.
template <typename C>
std::span<const int32_t> GridExpansion<C>::pushAndRelabel() {
  GridShape shape{stride_, area_.height() + 2 * reach_, 2 * directions_};
  if (directions_ == 3) shape = {stride_, reach_, 6, shape.height / reach_};
  if (!fillsLanes(shape) || !fitsAnyCapacities(shape)) {
    // minCut would copy a thin grid into a list of edges, or refuse it.
    PushRelabel(Network(*this), nodeCount_).solve({});
    const auto side = search_.solve(Network(*this), nodeCount_, nodeCount_);
    return side ? *side : pushAndRelabel();
  }
  const int start = nodeAt(area_.left - 1, area_.top - reach_);
  const size_t count = shape.nodeCount();
  // The positive parts of sign · value, of planes that lie `gap` apart.
  const auto numbers = [=](const C* planes, size_t planeCount, size_t gap, C sign) {
    return Numbers(planeCount * count, [=](size_t first, std::span<double> values) {
      for (size_t done = 0; done < values.size();) {
        const size_t node = (first + done) % count;
        const C* const from = planes + (first + done) / count * gap + start + node;
        const size_t run = std::min(values.size() - done, count - node);
        for (size_t i = 0; i < run; ++i)
          values[done + i] = static_cast<double>(std::max<C>(sign * from[i], 0));
        done += run;
      }
    });
  };
  const size_t gap = 2 * static_cast<size_t>(nodeCount_);
  const Cut cut =
      minCut({shape, numbers(excess_.data(), 1, 0, 1), numbers(excess_.data(), 1, 0, -1),
              numbers(forward(0), directions_, gap, 1), numbers(backward(0), directions_, gap, 1)},
             {}, 1);
  sourceSide_.clear();
  for (int node = 0; node < std::ssize(cut.side); ++node) {
    if (cut.side[node] != 0) sourceSide_.push_back(start + node);
  }
  return sourceSide_;
}

template class GridExpansion<int32_t>;
template class GridExpansion<int64_t>;

}  // namespace histocut::detail
