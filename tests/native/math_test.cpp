#include "histocut/core/math.hpp"

#include <catch2/catch_test_macros.hpp>
#include <cmath>

using namespace histocut;
using namespace histocut::detail;

TEST_CASE("portable exp and log agree with the platform's") {
  for (int step = -2000; step <= 2000; ++step) {
    const double x = step * 0.0173;
    REQUIRE(std::abs(portableExp(x) / std::exp(x) - 1) < 1e-13);
    REQUIRE(std::abs(portableLog(std::exp(x)) - x) < 1e-13);
  }
  CHECK(portableLog(1) == 0);
  CHECK(portableExp(-1e9) == 0);
}
