#include "histocut/energy/labelling.hpp"

#include <catch2/catch_test_macros.hpp>

#include "histocut/energy/sweeps.hpp"
#include "tiny_energy.hpp"

using namespace tiny;

namespace {

/// The lowest energy when each of `sites` takes `alpha`, or else `beta`; a negative `beta` is its own label.
int64_t bestMove(const Problem& problem, const std::vector<Label>& origin, const std::vector<Site>& sites,
                 Label alpha, Label beta) {
  int64_t best = INT64_MAX;
  forEachCombination(static_cast<int>(sites.size()), 2, [&](const std::vector<int>& takes) {
    std::vector<Label> labels = origin;
    for (size_t i = 0; i < sites.size(); ++i) {
      if (takes[i] == 1 || beta >= 0) labels[sites[i]] = takes[i] == 1 ? alpha : beta;
    }
    best = std::min(best, problem.energy(labels, origin));
  });
  return best;
}

std::vector<Cost> costsAt(const Problem& problem, const std::vector<Site>& sites, Label label) {
  std::vector<Cost> costs(sites.size());
  for (size_t i = 0; i < sites.size(); ++i) costs[i] = problem.data(sites[i], label);
  return costs;
}

std::vector<Site> sitesIn(const Problem& problem, const Rect& area) {
  std::vector<Site> sites;
  problem.graph.forEachSiteIn(area, [&](Site site, int) { sites.push_back(site); });
  return sites;
}

void checkBookkeeping(const Problem& problem, const Labelling& labelling, const std::vector<Label>& before,
                      int64_t fall) {
  const std::vector<Label>& after = labelling.labels();
  REQUIRE(fall == problem.energy(before) - problem.energy(after));
  REQUIRE(labelling.energy().total() == static_cast<double>(problem.energy(after)));
  REQUIRE((fall > 0) == (before != after));
  std::set<Site> changed;
  for (Site site = 0; site < std::ssize(after); ++site) {
    if (before[site] != after[site]) changed.insert(site);
  }
  REQUIRE(changed == std::set<Site>(labelling.changed().begin(), labelling.changed().end()));
}

DataCosts dataOf(const Problem& problem) {
  return [&problem](Label label, const Rect& area, std::span<Cost> costs) {
    problem.graph.forEachSiteIn(area, [&](Site site, int i) { costs[i] = problem.data(site, label); });
  };
}

}  // namespace

TEST_CASE("every expansion is the brute-force best, on the whole graph and on a part") {
  for (unsigned seed = 0; seed < 180; ++seed) {
    CAPTURE(seed);
    const bool whole = seed / 12 % 2 == 0;
    const Problem problem(seed, whole ? 4 : 5, whole ? 2 : 4);
    const auto pairwise = pairwiseOf(problem);
    Labelling labelling = problem.labelling(pairwise);
    Dice dice(seed);
    for (Label alpha = 0; alpha < problem.labelCount; ++alpha) {
      const Rect part = problem.graph.isGrid() ? Rect{0, 0, 3, 2}.shifted(dice.below(3), dice.below(3))
                                               : Rect{0, 0, 7, 1}.shifted(dice.below(14), 0);
      const Rect area = whole ? problem.graph.bounds() : part;
      const std::vector<Site> sites = sitesIn(problem, area);
      const std::vector<Label> before = labelling.labels();
      const int64_t fall = labelling.expand(alpha, area, costsAt(problem, sites, alpha));
      REQUIRE(problem.energy(labelling.labels(), before) == bestMove(problem, before, sites, alpha, -1));
      checkBookkeeping(problem, labelling, before, fall);
    }
  }
}

TEST_CASE("every swap is the brute-force best") {
  for (unsigned seed = 0; seed < 180; ++seed) {
    CAPTURE(seed);
    Problem problem(seed, 3, 3);
    problem.quadratic = true;
    const auto pairwise = pairwiseOf(problem);
    Labelling labelling = problem.labelling(pairwise);
    for (Label alpha = 0; alpha < problem.labelCount; ++alpha) {
      const Label beta = (alpha + 1) % problem.labelCount;
      const std::vector<Label> before = labelling.labels();
      std::vector<Site> sites;
      for (Site site = 0; site < 9; ++site) {
        if (before[site] == alpha || before[site] == beta) sites.push_back(site);
      }
      const int64_t fall =
          labelling.swap(alpha, beta, sites, costsAt(problem, sites, alpha), costsAt(problem, sites, beta));
      REQUIRE(problem.energy(labelling.labels(), before) == bestMove(problem, before, sites, alpha, beta));
      checkBookkeeping(problem, labelling, before, fall);
    }
  }
}

TEST_CASE("an expansion over a rectangle equals the same one over a list of sites") {
  for (unsigned seed = 0; seed < 96; ++seed) {
    CAPTURE(seed);
    const Problem problem(seed, 37, 21);
    const auto pairwise = pairwiseOf(problem);
    Labelling byArea = problem.labelling(pairwise);
    Labelling byList = problem.labelling(pairwise);
    for (int move = 0; move < 2 * problem.labelCount; ++move) {
      const Label alpha = move % problem.labelCount;
      const Rect area =
          problem.graph.bounds().intersection(move % 3 == 0 ? Rect{3, 0, 30, 17} : Rect{0, 0, 999, 99});
      const std::vector<Site> sites = sitesIn(problem, area);
      const std::vector<Cost> costs = costsAt(problem, sites, alpha);
      REQUIRE(byArea.expand(alpha, area, costs) == byList.expand(alpha, sites, costs));
      REQUIRE(byArea.labels() == byList.labels());
    }
  }
}

TEST_CASE("an expansion never raises an energy that is not a metric") {
  for (unsigned seed = 0; seed < 24; ++seed) {
    Problem problem(seed, 9, 7);
    problem.quadratic = true;
    const auto pairwise = pairwiseOf(problem);
    Labelling labelling = problem.labelling(pairwise);
    const std::vector<Site> sites = sitesIn(problem, problem.graph.bounds());
    for (Label alpha = 0; alpha < problem.labelCount; ++alpha) {
      const std::vector<Label> before = labelling.labels();
      const int64_t fall = labelling.expand(alpha, problem.graph.bounds(), costsAt(problem, sites, alpha));
      checkBookkeeping(problem, labelling, before, fall);
    }
  }
}

TEST_CASE("the pieces lie above the histogram term, within the stated error") {
  Problem problem(0, 1, 1);
  problem.histogramWeight = 1e6;
  for (const int count : {0, 1, 2, 5, 37, 300}) {
    for (int n = 0; n <= 400; ++n) {
      const int64_t gap = problem.pieces(n, count) - problem.curve(n);
      REQUIRE(gap >= 0);
      REQUIRE(gap <= (std::abs(n - count) <= 1 ? 0 : 0.07e6 * n));
    }
  }
}

TEST_CASE("converged sweeps leave no move that helps") {
  for (unsigned seed = 0; seed < 24; ++seed) {
    CAPTURE(seed);
    const Problem problem(seed, 70, 40);
    const auto pairwise = pairwiseOf(problem);
    Labelling labelling = problem.labelling(pairwise);
    const Convergence result = expandAll(labelling, problem.labelCount, dataOf(problem));
    REQUIRE(result.stop == Stop::Converged);
    REQUIRE(std::ranges::is_sorted(result.trace, std::greater<>()));
    REQUIRE(result.trace.back() == static_cast<double>(problem.energy(labelling.labels())));
    const std::vector<Site> sites = sitesIn(problem, problem.graph.bounds());
    for (Label alpha = 0; alpha < problem.labelCount; ++alpha) {
      REQUIRE(labelling.expand(alpha, sites, costsAt(problem, sites, alpha)) == 0);
    }
  }
}

TEST_CASE("sweeps offer a label only in its area") {
  Problem problem(0, 12, 9);
  std::ranges::replace(problem.unary, forbidden, 0);
  std::ranges::fill(problem.start, 0);
  std::fill_n(problem.unary.begin(), 12 * 9, 100000);
  const auto pairwise = pairwiseOf(problem);
  Labelling labelling = problem.labelling(pairwise);
  const std::vector<Rect> areas{{}, {2, 3, 7, 8}};
  expandAll(labelling, 2, dataOf(problem), {.areas = areas});
  for (Site site = 0; site < 12 * 9; ++site) {
    REQUIRE(labelling.labels()[site] == (areas[1].contains(site % 12, site / 12) ? 1 : 0));
  }
  CHECK(labelling.population(1) == 25);
}

TEST_CASE("starting from kept flows changes no move, however much room they have") {
  for (unsigned seed = 0; seed < 12; ++seed) {
    CAPTURE(seed);
    Problem problem(seed, 40, 30);
    // Weak, noisy data costs under strong edges make moves hard enough to be kept.
    for (Cost& weight : problem.weights) weight += 40;
    const auto pairwise = pairwiseOf(problem);
    const auto sweep = [&](size_t room) {
      Labelling labelling = problem.labelling(pairwise);
      labelling.keepFlows(room);
      const Convergence result = expandAll(labelling, problem.labelCount, dataOf(problem), {});
      return std::pair(result.trace, labelling.labels());
    };
    const auto cold = sweep(0);
    REQUIRE(sweep(30'000) == cold);
    REQUIRE(sweep(1 << 24) == cold);
  }
}
