#include <catch2/catch_test_macros.hpp>

#include "../fuzz/input.hpp"

TEST_CASE("every entry point answers or refuses random arguments", "[fuzz]") {
  constexpr int calls = 900;
  int answered = 0;
  for (int seed = 1; seed <= calls; ++seed) {
    CAPTURE(seed);
    std::mt19937 random(seed);
    std::vector<uint8_t> bytes(160);
    for (uint8_t& byte : bytes) byte = static_cast<uint8_t>(random());
    REQUIRE_NOTHROW(answered += histocut::fuzz::callEntryPoint(bytes));
  }
  // A generator whose arguments were nearly all refused would test only the checks.
  CHECK(answered > calls / 3);
}
