#include "histocut/core/error.hpp"

#include <catch2/catch_test_macros.hpp>

TEST_CASE("numbers in messages are spelled as in JavaScript", "[core]") {
  try {
    histocut::failInvalid({0, " ", -1, " ", 0.1, " ", -2.5, " ", 4294967295U, " ", 1e6, " ", 0.00025, " ",
                           1.5e-9, " ", 1e100, " ", 1.0 / 3});
  } catch (const histocut::Error& error) {
    CHECK(std::string(error.what()) ==
          "0 -1 0.1 -2.5 4294967295 1000000 0.00025 1.5e-9 1e+100 0.333333333333333");
  }
}
