#include "histocut/flow/grid_min_cut.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <limits>

#include "histocut/core/error.hpp"
#include "histocut/flow/graph_flow.hpp"
#include "histocut/flow/grid_rows.hpp"
#include "histocut/flow/grid_solver.hpp"
#include "histocut/flow/list_min_cut.hpp"

namespace histocut::detail {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

/// Capacities in 64 bits are scaled to less than 2 to this power.
constexpr int wideBits = 56;

/// The nodes that the solver holds, with its padding.
int64_t paddedNodes(const GridShape& grid) {
  const int64_t slices = grid.slices() > 1 ? grid.slices() + 2 : 1;
  return (divideUp(grid.width, 8) + 1) * int64_t{8} * (slices * divideUp(grid.height, 8) * 8 + 2);
}

/// The size of its capacities, flows and terminals.
int64_t solverBytes(const GridShape& grid, int valueBytes) {
  return paddedNodes(grid) * (2 * grid.directions() + 1) * valueBytes;
}

/// Capacities above `ceiling` count as that much. In 64 bits they are scaled by 2^shift and rounded up.
struct Rounding {
  double ceiling;
  int shift = 0;
};

/// Turns rows of capacities into the integers that the solver takes.
template <typename Value>
class RowRounder {
 public:
  // Two factors, because the power that tiny capacities need is not a finite double.
  RowRounder(const GridShape& shape, Rounding rounding)
      : shape_(shape),
        ceiling_(rounding.ceiling),
        low_(std::ldexp(1.0, rounding.shift / 2)),
        high_(std::ldexp(1.0, rounding.shift - rounding.shift / 2)),
        length_(divideUp(shape.width, grid::lanes) * grid::lanes),
        values_(2 * length_) {}

  const Value* values() const { return values_.data(); }
  const Value* flows() const { return values_.data() + length_; }

  /// The solver's edges hold as much either way. An edge that holds f forward and b back is one that holds
  /// (f + b) / 2 and already carries (b − f) / 2, so with reverse capacities every number is doubled.
  [[gnu::noinline]] void roundEdges(GridRows& rows, int row, int direction) {
    Value* const __restrict capacities = values_.data();
    Value* const __restrict flows = capacities + length_;
    const GridShape::Columns columns = shape_.columnsWithStep(row, direction);
    round(rows.forward[direction].row(row), columns, capacities);
    if (rows.backward.empty()) return;
    round(rows.backward[direction].row(row), columns, flows);
    for (int x = 0, length = length_; x < length; ++x) {
      const Value forward = capacities[x];
      capacities[x] = flows[x] + forward;
      flows[x] -= forward;
    }
  }

  [[gnu::noinline]] void roundTerminals(GridRows& rows, int row) {
    constexpr auto fixed = static_cast<double>(grid::fixedTerminal<Value>);
    const double* const source = rows.source.row(row);
    const double* const sink = rows.sink.row(row);
    Value* const __restrict terminals = values_.data();
    const double factor = rows.backward.empty() ? 1 : 2;
    // A terminal that outweighs all of a node's edges ties it to a side.
    const double allEdges = 2 * shape_.directions() * ceiling_;
    // A node with two infinite links gives NaN. It is tied to the source here, and refused with the cut.
    for (int x = 0, width = shape_.width; x < width; ++x) {
      const double terminal = source[x] - sink[x];
      const double tied = terminal < 0 ? -fixed : fixed;
      terminals[x] = whole(std::abs(terminal) <= allEdges ? factor * scaled(terminal) : tied);
    }
  }

 private:
  double scaled(double value) const { return sizeof(Value) == 8 ? value * low_ * high_ : value; }

  /// From a scaled value that fits, away from 0.
  static Value whole(double value) {
    if constexpr (sizeof(Value) == 8)
      return static_cast<Value>(std::copysign(std::ceil(std::abs(value)), value));
    // The sum holds the integer in its lowest bits. Unlike a cast, this vectorises in wasm.
    return static_cast<Value>(std::bit_cast<int64_t>(value + 0x1.8p52));
  }

  [[gnu::noinline]] void round(const double* capacities, GridShape::Columns columns,
                               Value* __restrict to) const {
    to[0] = 0;
    for (int x = columns.first; x < columns.end; ++x)
      to[x] = whole(scaled(std::min(ceiling_, capacities[x])));
    std::fill(to + columns.end, to + length_, 0);
  }

  GridShape shape_;
  double ceiling_;
  double low_;
  double high_;
  int length_;
  std::vector<Value> values_;
};

/// Solves the grid solver's own integers with the solver for any graph, so the cut is the same. The planes of
/// `valueAt` are the capacities in each direction, and then the terminals.
void solveAsList(const GridShape& shape, FunctionRef<int64_t(int row, int x, int plane)> valueAt,
                 Progress progress, uint8_t* side) {
  GraphFlow flow;
  flow.reset(shape.nodeCount());
  for (const bool isPlaced : {false, true}) {
    if (isPlaced) flow.placeEdges();
    for (int node = 0; node < shape.nodeCount(); ++node) {
      const int row = node / shape.width;
      const int x = node % shape.width;
      if (!isPlaced) flow.addExcess(node, valueAt(row, x, shape.directions()));
      for (int direction = 0; direction < shape.directions(); ++direction) {
        const int64_t capacity = valueAt(row, x, direction);
        if (capacity > 0 && !isPlaced) flow.announceEdge(node, node + shape.offset(direction));
        if (capacity > 0 && isPlaced) flow.addEdge(node, node + shape.offset(direction), capacity, capacity);
      }
    }
  }
  std::fill_n(side, shape.nodeCount(), 0);
  for (const int32_t node : flow.solve(progress)) side[node] = 1;
}

template <typename Value>
void solveIn(const GridGraph& graph, Rounding rounding, Team& team, Progress progress, uint8_t* side) {
  const GridShape& shape = graph.grid;
  const int directions = shape.directions();
  if (const int64_t bytes = solverBytes(shape, sizeof(Value)); bytes > maxGridBytes) {
    fail(ErrorCode::TooLarge,
         {"the grid needs ", bytes / 1'000'000, " MB in the ", 8 * sizeof(Value),
          "-bit integers that its capacities call for; the limit is ", maxGridBytes / 1'000'000,
          " MB, and whole capacities up to 2000 need the least"});
  }
  using Kernels = grid::Kernels<Value>;
  constexpr std::array kernels{Kernels::template of<2>(), Kernels::template of<3>(),
                               Kernels::template of<4>()};
  grid::Solver<Value> solver(shape.width, shape.height, shape.slices(), kernels[directions - 2]);
  forEachBand(graph, team, [&](GridRows& rows, int top, int bottom) {
    RowRounder<Value> rounder(shape, rounding);
    for (int row = top; row < bottom; ++row) {
      for (int direction = 0; direction < directions; ++direction) {
        rounder.roundEdges(rows, row, direction);
        solver.setEdges(row, direction, rounder.values());
        if (graph.reverseCapacity) solver.setFlows(row, direction, rounder.flows());
      }
      rounder.roundTerminals(rows, row);
      solver.setTerminals(row, rounder.values());
    }
  });
  if (graph.reverseCapacity) solver.balanceFlows(team);
  solver.start(team);
  const bool fitsList = shape.nodeCount() <= maxCutEdges / directions;
  if (solver.maximiseFlow(team, progress.part(0, 0.8), fitsList)) {
    solver.writeSourceSide(team, 1, side);
    return;
  }
  const auto valueAt = [&](int row, int x, int plane) -> int64_t {
    grid::Network<Value>& network = solver.network();
    const int block = network.rowStart(row) + x / grid::lanes;
    return (plane == directions ? network.terminal(block) : network.capacity(block, plane))[x % grid::lanes];
  };
  solveAsList(shape, valueAt, progress.part(0.8, 1), side);
}

/// A cut's capacity in two parts.
struct CutValue {
  double direct = 0;  ///< What the nodes pass straight from the source to the sink.
  double net = 0;
  int infiniteNode = -1;  ///< One at which the cut is infinite.
};

CutValue measureRow(const GridShape& shape, GridRows& rows, int row, const uint8_t* side) {
  const int start = row * shape.width;
  const uint8_t* const own = side + start;
  const std::array<const double*, 2> links{rows.source.row(row), rows.sink.row(row)};
  double direct = 0;
  double net = 0;
  for (int x = 0, width = shape.width; x < width; ++x) {
    const double least = std::min(links[0][x], links[1][x]);
    direct += least;
    net += links[own[x]][x] - least;
  }
  for (int x = 0; direct == infinity; ++x) {
    if (std::min(links[0][x], links[1][x]) == infinity) return {.infiniteNode = start + x};
  }
  for (int direction = 0; direction < shape.directions(); ++direction) {
    const auto [first, end] = shape.columnsWithStep(row, direction);
    const int offset = shape.offset(direction);
    std::array<const double*, 2> capacities{};
    for (int x = first; x < end; ++x) {
      while (x + 8 < end && simd::load<uint64_t>(own + x) == simd::load<uint64_t>(own + x + offset)) x += 8;
      if (own[x] == own[x + offset]) continue;
      if (capacities[0] == nullptr) {
        capacities.fill(rows.forward[direction].row(row));
        if (!rows.backward.empty()) capacities[0] = rows.backward[direction].row(row);
      }
      net += capacities[own[x]][x];
      if (net == infinity) return {.infiniteNode = start + x};
    }
  }
  return {direct, net};
}

/// Sums the graph's own numbers in an order that no thread changes, and rejects a cut that is infinite.
CutValue measure(const GridGraph& graph, Team& team, const uint8_t* side) {
  std::vector<CutValue> values(graph.grid.rows());
  forEachBand(graph, team, [&](GridRows& rows, int top, int bottom) {
    for (int row = top; row < bottom; ++row) values[row] = measureRow(graph.grid, rows, row, side);
  });
  CutValue sum;
  for (const CutValue& value : values) {
    if (value.infiniteNode >= 0) failInfiniteCut(value.infiniteNode);
    sum.direct += value.direct;
    sum.net += value.net;
  }
  return sum;
}

/// The sum of the finite values, with one number counted `uniformCount` times.
double finiteSum(const Numbers& numbers, double uniformCount) {
  std::vector<double> scratch;
  double sum = 0;
  for (size_t first = 0; first < numbers.size(); first += Numbers::partLength) {
    const size_t count = std::min(Numbers::partLength, numbers.size() - first);
    for (const double value : std::span(numbers.part(first, count, scratch), count))
      sum += value < infinity ? value : 0;
  }
  return numbers.isUniform() ? sum * uniformCount : sum;
}

}  // namespace

bool fillsLanes(const GridShape& grid) {
  return paddedNodes(grid) <= int64_t{4} * grid.nodeCount();
}

bool fitsAnyCapacities(const GridShape& grid) {
  return solverBytes(grid, sizeof(int64_t)) <= maxGridBytes;
}

Cut cutGrid(const GridGraph& graph, const CapacityRanges& ranges, Team& team, Progress progress) {
  const int directions = graph.grid.directions();
  const double nodes = graph.grid.nodeCount();
  const bool isWhole = !ranges.edges.hasFractions && !ranges.terminals.hasFractions;
  // An infinite edge stands in as one that outweighs all finite capacities together.
  double ceiling = ranges.edges.largest;
  if (ranges.edges.hasInfinity) {
    ceiling =
        finiteSum(graph.source, 1) + finiteSum(graph.sink, 1) + finiteSum(graph.capacity, nodes * directions);
    if (graph.reverseCapacity) ceiling += finiteSum(*graph.reverseCapacity, nodes * directions);
    ceiling = ceiling > 0 ? 2 * ceiling : 1;
  }

  Cut cut{.side = std::vector<uint8_t>(graph.grid.nodeCount())};
  for (;; progress = progress.part(0.9, 1)) {
    // Only the edges need room, since a terminal beyond their sum just ties its node.
    const double allEdges = ceiling * directions * (graph.reverseCapacity ? 4 : 2);
    int exponent = 0;
    std::frexp(std::max(ceiling, std::numeric_limits<double>::denorm_min()), &exponent);
    const Rounding rounding{ceiling, wideBits - exponent};
    const Progress solving = progress.part(0, 0.9);
    if (isWhole && allEdges < grid::fixedTerminal<int16_t>) {
      solveIn<int16_t>(graph, rounding, team, solving, cut.side.data());
    } else if (isWhole && allEdges < grid::fixedTerminal<int32_t>) {
      solveIn<int32_t>(graph, rounding, team, solving, cut.side.data());
    } else {
      solveIn<int64_t>(graph, rounding, team, solving, cut.side.data());
    }
    const CutValue value = measure(graph, team, cut.side.data());
    cut.flow = value.direct + value.net;
    // Edges far above the cut made the step coarse. No minimum cut crosses one of twice this cut's capacity.
    const bool isExact = isWhole && rounding.shift >= 0;
    if (isExact || value.net == 0 || ceiling <= std::max(64.0, nodes / 16) * value.net) return cut;
    ceiling = 2 * value.net;
  }
}

}  // namespace histocut::detail
