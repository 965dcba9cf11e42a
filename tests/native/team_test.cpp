#include "histocut/core/team.hpp"

#include <atomic>
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers.hpp>
#include <stdexcept>
#include <thread>

#include "histocut/core/error.hpp"
#include "histocut/core/plane.hpp"
#include "random.hpp"

using namespace histocut;
using namespace histocut::detail;

TEST_CASE("overlapping tasks have the effect of running in order", "[threads]") {
  Random random(GENERATE(1U, 2U, 3U));
  std::vector<Rect> areas(700);
  for (Rect& area : areas)
    area = Rect{0, 0, random.between(1, 12), random.between(1, 12)}.shifted(random.between(2, 80),
                                                                            random.between(2, 80));
  const auto paint = [&](int threads) {
    Plane<uint32_t> plane(96, 96, 1);
    Team(threads).forEachArea(areas, 2, [&](int i, int) {
      uint32_t hash = i;
      for (const uint32_t value : plane.crop(areas[i].grown(2)).data) hash = 31 * hash + value;
      plane.fill(areas[i], hash);
    });
    return plane;
  };
  CHECK(paint(2) == paint(1));
  CHECK(paint(7) == paint(1));
}

TEST_CASE("tasks run at once, each as a different member", "[threads]") {
  Team team(3);
  std::atomic<unsigned> members;
  // Each waits for the other two, so this ends only if three threads take part.
  team.forEach(3, [&](int, int member) {
    members |= 1U << member;
    while (members != 7) std::this_thread::yield();
  });
  CHECK(members == 7);
}

TEST_CASE("bands cover each row once", "[threads]") {
  const int width = GENERATE(0, 1, 5000, 1 << 20);
  std::vector<int> visits(333);
  Team(3).forEachRow(width, 333, [&](int y) { ++visits[y]; });
  CHECK(visits == std::vector<int>(333, 1));
}

TEST_CASE("only the calling thread reports, and always the same fractions", "[threads]") {
  std::vector<double> fractions;
  bool elsewhere = false;
  const ProgressCallback callback = [&, caller = std::this_thread::get_id()](double fraction) {
    fractions.push_back(fraction);
    elsewhere |= std::this_thread::get_id() != caller;
  };
  Team(GENERATE(1, 4)).forEach(1000, [](int, int) {}, {Progress(callback), 250});
  CHECK(fractions == std::vector{0.25, 0.5, 0.75, 1.0});
  CHECK(!elsewhere);
}

TEST_CASE("an exception ends the loop, reaches the caller and leaves the team usable", "[threads]") {
  Team team(GENERATE(1, 4));
  std::atomic<int> started;
  const auto failing = [&](int i, int) {
    ++started;
    if (i == 20) throw std::runtime_error("task");
  };
  CHECK_THROWS_WITH(
      team.forEachInOrder(100, [](int, int earlier) { return earlier == 20; }, failing), "task");
  CHECK(started == 21);

  const ProgressCallback cancel = [](double) { throw std::runtime_error("cancelled"); };
  CHECK_THROWS_WITH(team.forEach(100, [](int, int) {}, {Progress(cancel)}), "cancelled");

  team.forEach(100, [&](int, int) { ++started; });
  CHECK(started == 121);
}

TEST_CASE("the number of threads is checked", "[threads]") {
  CHECK_THROWS_AS(Team(0), Error);
  CHECK_THROWS_AS(Team(65), Error);
  CHECK(Team(std::nullopt).size() >= 1);
}
