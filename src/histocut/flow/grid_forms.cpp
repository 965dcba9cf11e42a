#include "histocut/flow/grid_forms.hpp"

#include <algorithm>
#include <array>

#include "histocut/flow/grid_min_cut.hpp"

namespace histocut::detail {
namespace {

/// Smaller lists are solved as they are.
constexpr size_t leastGridNodes = 4096;

/// The only grid that edges could form, judged by how far apart their nodes are.
std::optional<GridShape> shapeOf(std::span<const uint32_t> edges, int nodeCount) {
  std::array<int, 4> gaps{1, 1, 1, 1};
  size_t count = 1;
  for (size_t i = 0; i < edges.size(); i += 2) {
    const int gap = std::abs(static_cast<int>(edges[i] - edges[i + 1]));
    if (std::ranges::count(gaps, gap) > 0) continue;
    if (gap == 0 || count == gaps.size()) return std::nullopt;
    gaps[count++] = gap;
    for (size_t at = count - 1; gaps[at] < gaps[at - 1]; --at) std::swap(gaps[at], gaps[at - 1]);
  }
  const int width = gaps[count == 4 ? 2 : 1];
  if (count == 1 || nodeCount % width != 0) return std::nullopt;
  if (count == 2) return GridShape{width, nodeCount / width};
  if (count == 4 && gaps[3] == gaps[1] + 2) return GridShape{width, nodeCount / width, 8};
  if (count == 3 && gaps[2] % width == 0 && nodeCount % gaps[2] == 0)
    return GridShape{width, gaps[2] / width, 6, nodeCount / gaps[2]};
  return std::nullopt;
}

}  // namespace

std::optional<GridOfList> GridOfList::find(const CutGraph& list, const CapacityRanges& ranges) {
  if (list.source.size() < leastGridNodes) return std::nullopt;
  const std::optional<GridShape> shape = shapeOf(list.edges, static_cast<int>(list.source.size()));
  if (!shape || !fillsLanes(*shape) || !fitsAnyCapacities(*shape)) return std::nullopt;
  // Infinite edges in a volume are the mark of a layered graph, whose paths are short.
  if (ranges.edges.hasInfinity && shape->depth) return std::nullopt;
  GridOfList grid(list, ranges);
  if (!grid.fill(*shape)) return std::nullopt;
  return grid;
}

/// Sorts the capacities into planes. Returns false if an edge wraps around the rim.
bool GridOfList::fill(const GridShape& shape) {
  shape_ = shape;
  const size_t plane = shape.nodeCount();
  const int directions = shape.directions();
  const bool isDirected =
      list_->reverseCapacity && !std::ranges::equal(*list_->reverseCapacity, list_->capacity);
  forward_.resize(directions * plane);
  backward_.resize(isDirected ? directions * plane : 0);
  std::array<int, 4> offsets{};
  for (int direction = 0; direction < directions; ++direction) offsets[direction] = shape.offset(direction);

  const uint32_t* const ends = list_->edges.data();
  const double* const capacity = list_->capacity.data();
  const double* const reverse = list_->reverseCapacity.value_or(list_->capacity).data();
  double largest = ranges_.edges.largest;
  // Parallel edges add up.
  const auto add = [&](double& sum, double more) {
    sum += more;
    if (sum > largest && sum < std::numeric_limits<double>::infinity()) [[unlikely]]
      largest = sum;
  };
  for (size_t i = 0; i < list_->capacity.size(); ++i) {
    const uint32_t from = ends[2 * i];
    const uint32_t to = ends[2 * i + 1];
    const int gap = std::abs(static_cast<int>(from - to));
    const int direction = (gap == offsets[1]) + 2 * (gap == offsets[2]) + 3 * (gap == offsets[3]);
    const size_t at = direction * plane + std::min(from, to);
    add(forward_[at], from < to ? capacity[i] : reverse[i]);
    if (isDirected) add(backward_[at], from < to ? reverse[i] : capacity[i]);
  }
  ranges_.edges.largest = largest;

  for (int direction = 0; direction < directions; ++direction) {
    for (int row = 0; row < shape.rows(); ++row) {
      const auto [first, end] = shape.columnsWithStep(row, direction);
      const size_t start = direction * plane + static_cast<size_t>(row) * shape.width;
      for (int x = first > 0 ? 0 : end; x < (first > 0 ? first : shape.width); ++x) {
        if (forward_[start + x] != 0 || (isDirected && backward_[start + x] != 0)) return false;
      }
    }
  }
  return true;
}

GridGraph GridOfList::graph() const {
  GridGraph graph{shape_, list_->source, list_->sink, forward_};
  if (!backward_.empty()) graph.reverseCapacity = backward_;
  return graph;
}

ListOfGrid::ListOfGrid(const GridGraph& grid) {
  const GridShape& shape = grid.grid;
  const size_t plane = shape.nodeCount();
  const auto forEachRun = [&](auto visit) {
    for (int direction = 0; direction < shape.directions(); ++direction) {
      for (int row = 0; row < shape.rows(); ++row) {
        const auto [first, end] = shape.columnsWithStep(row, direction);
        if (first < end) visit(direction, row * shape.width + first, end - first);
      }
    }
  };
  size_t edgeCount = 0;
  forEachRun([&](int, int, int count) { edgeCount += count; });
  requireGraphSize(plane, edgeCount);

  std::vector<double> scratch;
  const auto readPlane = [&](const Numbers& numbers, size_t index) {
    const double* const values = numbers.part(index * plane, plane, scratch);
    return std::vector<double>(values, values + plane);
  };
  source_ = readPlane(grid.source, 0);
  sink_ = readPlane(grid.sink, 0);
  edges_.reserve(2 * edgeCount);
  forward_.reserve(edgeCount);
  backward_.reserve(edgeCount);
  std::vector<double> forward;
  std::vector<double> backward;
  int lastDirection = -1;
  forEachRun([&](int direction, int first, int count) {
    if (std::exchange(lastDirection, direction) != direction) {
      forward = readPlane(grid.capacity, direction);
      backward = grid.reverseCapacity ? readPlane(*grid.reverseCapacity, direction) : forward;
    }
    for (int node = first; node < first + count; ++node) {
      edges_.push_back(node);
      edges_.push_back(node + shape.offset(direction));
      forward_.push_back(forward[node]);
      backward_.push_back(backward[node]);
    }
  });
}

}  // namespace histocut::detail
