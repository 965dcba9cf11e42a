#include "histocut/network/network.hpp"

#include <catch2/catch_test_macros.hpp>
#include <cmath>
#include <filesystem>
#include <fstream>

#include "histocut/image/marks.hpp"

using namespace histocut;
using namespace histocut::detail;
using network::Question;
using network::viewSide;

namespace {

/// The same as `test_questions` in train/export.py.
std::vector<Question> questions() {
  Question plain{Plane<simd::F32x4>(viewSide, viewSide), Plane<uint8_t>(viewSide, viewSide)};
  Plane<float> half(viewSide, viewSide);
  for (int y = 0; y < viewSide; ++y) {
    for (int x = 0; x < viewSide; ++x) {
      const bool inDisc = (x - 60) * (x - 60) + (y - 70) * (y - 70) < 35 * 35;
      const auto color =
          inDisc ? simd::I32x4{200 - y, 60 + x * y % 23, x} : simd::I32x4{x / 2, 90 + y, 160 + x % 7};
      plain.pixels(x, y) = __builtin_convertvector(color, simd::F32x4);
      half(x, y) = inDisc && x < 70 ? 1 : 0;
    }
  }
  Question boxed = plain;
  boxed.box = Rect{20, 30, 100, 110};
  Question marked = plain;
  marked.marks.fill({50, 64, 70, 65}, objectMark);
  marked.marks.fill({100, 10, 101, 40}, backgroundMark);
  Question guessed = marked;
  guessed.guess = half;
  for (size_t i = 0; i < half.data.size(); ++i) guessed.pixels.data[i][3] = i % viewSide > 110 ? 1 : 0;
  return {plain, boxed, marked, guessed};
}

}  // namespace

TEST_CASE("the integer network answers as the trainer's does in floats", "[network]") {
  std::ifstream expected(std::filesystem::path(__FILE__).replace_filename("network_answers.txt"));
  Team team(1);
  for (const Question& question : questions()) {
    const Plane<float> odds = network::infer(question, team);
    float worst = 0;
    for (int y = 5; y < viewSide; y += 9) {
      for (int x = 5; x < viewSide; x += 9) {
        float value = 0;
        expected >> value;
        worst = std::max(worst, std::abs(odds(x, y) - value));
      }
    }
    REQUIRE(expected.good());
    // The log-odds run from about -12 to 12.
    CHECK(worst < 0.3F);
  }
}
