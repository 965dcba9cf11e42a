#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <limits>
#include <tuple>

#include "histocut/flow/grid_forms.hpp"
#include "histocut/flow/min_cut.hpp"
#include "reference_flow.hpp"
#include "tiny_energy.hpp"

using namespace tiny;
using Catch::Matchers::ContainsSubstring;

namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

struct List {
  std::vector<double> source;
  std::vector<double> sink;
  std::vector<uint32_t> edges{};
  std::vector<double> forward{};
  std::vector<double> backward{};

  CutGraph graph() const { return {source, sink, edges, forward, backward}; }

  void add(uint32_t from, uint32_t to, double capacity, double reverse) {
    edges.insert(edges.end(), {from, to});
    forward.push_back(capacity);
    backward.push_back(reverse);
  }

  bool formsGrid() const {
    const CutGraph list = graph();
    Team team(1);
    return GridOfList::find(list, checkCapacities(source, sink, forward, Numbers(backward), team))
        .has_value();
  }

  double value(const std::vector<uint8_t>& side) const {
    double sum = 0;
    for (size_t node = 0; node < side.size(); ++node) sum += side[node] != 0 ? sink[node] : source[node];
    for (size_t i = 0; i < forward.size(); ++i) {
      if (side[edges[2 * i]] != side[edges[2 * i + 1]])
        sum += side[edges[2 * i]] != 0 ? forward[i] : backward[i];
    }
    return sum;
  }

  /// By the independent solver, for capacities that are multiples of `unit`.
  std::vector<uint8_t> referenceSide(double unit) const {
    const auto whole = [&](double value) { return std::llround(std::min(value / unit, 0x1p50)); };
    const int nodes = static_cast<int>(source.size());
    ReferenceFlow flow(nodes);
    for (int node = 0; node < nodes; ++node) flow.addTerminal(node, whole(source[node]) - whole(sink[node]));
    for (size_t i = 0; i < forward.size(); ++i) {
      flow.addEdge(static_cast<int>(edges[2 * i]), static_cast<int>(edges[2 * i + 1]), whole(forward[i]),
                   whole(backward[i]));
    }
    const std::vector<int> arrival = flow.solve();
    std::vector<uint8_t> side(nodes);
    for (int node = 0; node < nodes; ++node) side[node] = arrival[node] >= 0;
    return side;
  }

  /// By the solver for lists: one more node, with far-flung edges that hold nothing, hides the grid.
  Cut cutAsList() const {
    List hidden = *this;
    hidden.source.push_back(0);
    hidden.sink.push_back(0);
    for (uint32_t node = 0; node < 5; ++node) hidden.add(node % source.size(), source.size(), 0, 0);
    REQUIRE(!hidden.formsGrid());
    Cut cut = minCut(hidden.graph());
    cut.side.pop_back();
    return cut;
  }
};

struct Grid {
  GridShape shape;
  std::vector<double> source;
  std::vector<double> sink;
  std::vector<double> forward;
  std::vector<double> backward;

  template <typename Terminal, typename Capacity>
  Grid(const GridShape& grid, bool isDirected, Terminal terminal, Capacity capacity)
      : shape(grid),
        source(grid.nodeCount()),
        sink(source.size()),
        forward(grid.directions() * source.size()),
        backward(isDirected ? forward.size() : 0) {
    std::ranges::generate(source, terminal);
    std::ranges::generate(sink, terminal);
    std::ranges::generate(forward, capacity);
    std::ranges::generate(backward, capacity);
  }

  Cut solve() const {
    GridGraph graph{shape, source, sink, forward};
    if (!backward.empty()) graph.reverseCapacity = backward;
    return minCut(graph);
  }

  List list() const {
    List result{source, sink};
    for (const Edge& edge : gridEdges(shape.width, shape.height, 2 * shape.directions(), shape.slices()))
      result.add(edge.first, edge.second, forward[edge.index],
                 (backward.empty() ? forward : backward)[edge.index]);
    return result;
  }
};

/// By seed, an image with 4 or 8 neighbours or a volume. Most are wide enough for the grid solver.
GridShape smallShape(unsigned seed, Dice& dice) {
  if (seed % 3 == 2) return {9 + dice.below(9), 7 + dice.below(3), 6, 2 + dice.below(3)};
  return {1 + dice.below(26), 1 + dice.below(20), 4 << (seed % 3)};
}

GridShape largeShape(unsigned seed) {
  return seed % 3 == 2 ? GridShape{19, 21, 6, 17} : GridShape{91, 75, 4 << (seed % 3)};
}

}  // namespace

TEST_CASE("a grid's cut is the smallest minimum cut that an independent solver finds", "[flow]") {
  for (unsigned seed = 0; seed < 180; ++seed) {
    CAPTURE(seed);
    Dice dice(seed);
    const GridShape shape = smallShape(seed, dice);
    const bool isDirected = seed / 3 % 2 == 1;
    // Small numbers make ties. The next are the largest that 16 and 32 bits take, and the least that they do
    // not.
    const int share = shape.directions() * (isDirected ? 4 : 2);
    const std::array<int, 6> tops{3, 32766 / share, 32766 / share + 1, ((1 << 29) - 1) / share, 1 << 28, 40};
    const int top = tops[seed / 6 % 6];
    const double unit = top == 40 ? 0x1p-70 : 1;
    const int sparse = 1 + dice.below(30);
    const Grid grid(
        shape, isDirected,
        [&] { return dice.below(sparse) > 0 ? 0 : unit * dice.below(top + 1) * dice.below(share); },
        [&] { return unit * (dice.below(3) == 0 ? top : dice.below(2) * dice.below(top)); });
    const Cut cut = grid.solve();
    REQUIRE(cut.side == grid.list().referenceSide(unit));
    REQUIRE(cut.flow == grid.list().value(cut.side));
  }
}

TEST_CASE("a grid's infinite capacities are never cut, or it is refused", "[flow]") {
  int refused = 0;
  for (unsigned seed = 0; seed < 60; ++seed) {
    CAPTURE(seed);
    Dice dice(seed);
    const GridShape shape = smallShape(seed, dice);
    const Grid grid(
        shape, seed % 2 == 1,
        [&] { return dice.below(40) == 0 ? infinity : (dice.below(5) == 0) * dice.below(30); },
        [&] { return seed % 5 > 0 && dice.below(25) == 0 ? infinity : dice.below(9); });
    const std::vector<uint8_t> side = grid.list().referenceSide(1);
    if (grid.list().value(side) == infinity) {
      ++refused;
      REQUIRE_THROWS_WITH(grid.solve(), ContainsSubstring("every cut is infinite"));
    } else {
      REQUIRE(grid.solve().side == side);
    }
  }
  CHECK((refused > 5 && refused < 50));
}

TEST_CASE("a grid resolves tiny capacities beside huge ones", "[flow]") {
  for (unsigned seed = 0; seed < 60; ++seed) {
    CAPTURE(seed);
    Dice dice(seed);
    const GridShape shape = smallShape(seed, dice);
    const double tiny = seed % 4 == 0 ? 1e-310 : 1e-30;
    const Grid grid(
        shape, seed % 2 == 1, [&] { return dice.below(100) * tiny; },
        [&] { return dice.below(100) * (dice.below(9) == 0 ? 1e30 : tiny / 5); });
    const double expected = grid.list().cutAsList().flow;
    REQUIRE(std::abs(grid.solve().flow - expected) <= 1e-11 * expected);
  }
}

TEST_CASE("the solvers for grids and for lists agree on long flows between seeds", "[flow]") {
  for (unsigned seed = 0; seed < 12; ++seed) {
    CAPTURE(seed);
    Dice dice(seed);
    Grid grid(largeShape(seed), seed % 2 == 1, [] { return 0; }, [&] { return dice.below(100); });
    std::fill_n(grid.source.begin(), seed < 6 ? 400 : 90, infinity);
    std::fill_n(grid.sink.rbegin(), seed < 6 ? 90 : 400, infinity);
    const Cut expected = grid.list().cutAsList();
    const Cut cut = grid.solve();
    REQUIRE(cut.flow == expected.flow);
    REQUIRE(cut.side == expected.side);
  }
}

TEST_CASE("a list that forms a grid may miss, repeat and turn its edges", "[flow]") {
  for (unsigned seed = 0; seed < 12; ++seed) {
    CAPTURE(seed);
    Dice dice(seed);
    const auto draw = [&] { return dice.below(seed < 6 ? 20 : 4000); };
    const List whole = Grid(largeShape(seed), seed % 2 == 1, [&] { return 5 * draw(); }, draw).list();
    List list{whole.source, whole.sink};
    for (size_t count = 0; count < whole.forward.size(); ++count) {
      const size_t i = dice.below(static_cast<int>(whole.forward.size()));
      const size_t turn = dice.below(2);
      list.add(whole.edges[2 * i + turn], whole.edges[2 * i + 1 - turn], whole.forward[i], whole.backward[i]);
    }
    // An edge from the end of one row to the start of the next is not a grid's.
    const int width = largeShape(seed).width;
    for (const bool wraps : {false, true}) {
      if (wraps) list.add(width - 1, width, 1e4, 1e4);
      REQUIRE(list.formsGrid() == !wraps);
      const Cut expected = list.cutAsList();
      const Cut cut = minCut(list.graph());
      REQUIRE(cut.flow == expected.flow);
      REQUIRE(cut.side == expected.side);
    }
  }
}

TEST_CASE("a grid fills the sinks along a path that keeps turning, from one end", "[flow]") {
  // Hilbert's curve. With every sink's flow on its own, this would take quadratic time.
  constexpr int side = 256;
  const auto nodeAt = [](int place) {
    int x = 0;
    int y = 0;
    for (int size = 1; size < side; size *= 2, place /= 4) {
      const int right = place / 2 % 2;
      const int down = (place ^ right) % 2;
      if (down == 0) std::tie(x, y) = right == 1 ? std::pair(size - 1 - y, size - 1 - x) : std::pair(y, x);
      x += size * right;
      y += size * down;
    }
    return y * side + x;
  };
  for (const double sink : {1.0, 0.25}) {
    Grid grid({side, side}, false, [] { return 0; }, [] { return 0; });
    std::ranges::fill(grid.sink, sink);
    grid.source[0] = infinity;
    for (int place = 1; place < side * side; ++place) {
      const auto [first, second] = std::minmax({nodeAt(place - 1), nodeAt(place)});
      grid.forward[first + (second - first == 1 ? 0 : side * side)] = place == 60'000 ? 5 : 1e6;
    }
    const Cut cut = grid.solve();
    CHECK(cut.flow == 60'000 * sink + 5);
    CHECK(std::ranges::count(cut.side, 1) == 60'000);
  }
}

TEST_CASE("one number stands for every capacity of a grid", "[flow]") {
  for (const GridShape& shape : {GridShape{30, 20}, GridShape{1, 50}, GridShape{16, 16, 6, 5}}) {
    Dice dice(1);
    Grid grid(shape, true, [&] { return dice.below(50); }, [] { return 7; });
    std::ranges::fill(grid.backward, 2);
    CHECK(minCut({shape, grid.source, grid.sink, 7.0, 2.0}).side == grid.list().referenceSide(1));
  }
}
