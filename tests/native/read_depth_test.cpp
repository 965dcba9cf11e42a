#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <filesystem>
#include <fstream>
#include <random>

#include "histocut/io/image_file.hpp"

using namespace histocut;
using Catch::Matchers::ContainsSubstring;

TEST_CASE("readDepth keeps 16 bits, and refuses 8", "[fit]") {
  const std::string path = std::filesystem::temp_directory_path() /
                           ("histocut-" + std::to_string(std::random_device()()) + ".png");
  // stb cannot write 16 bits. This PNG is 2×1.
  const std::vector<uint8_t> png{137, 80,  78,  71,  13,  10,  26, 10, 0,  0,  0,   13, 73, 72,
                                 68,  82,  0,   0,   0,   2,   0,  0,  0,  1,  16,  0,  0,  0,
                                 0,   129, 217, 252, 21,  0,   0,  0,  13, 73, 68,  65, 84, 120,
                                 156, 99,  96,  100, 250, 255, 31, 0,  3,  12, 2,   2,  27, 1,
                                 173, 183, 0,   0,   0,   0,   73, 69, 78, 68, 174, 66, 96, 130};
  std::ofstream(path, std::ios::binary) << std::string(png.begin(), png.end());
  const Plane<uint16_t> depth = readDepth(path);
  CHECK(depth.width == 2);
  CHECK(depth.data == std::vector<uint16_t>{258, 65535});

  writePng(path, Image{{1, 2}, 2, 1, 1});
  CHECK_THROWS_WITH(readDepth(path), ContainsSubstring("8-bit picture"));
  std::filesystem::remove(path);
  CHECK_THROWS_WITH(readDepth(path), ContainsSubstring(path));
}
