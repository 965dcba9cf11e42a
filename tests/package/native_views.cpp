// Matches, rectifies and finds disparities natively, for the Node tests to compare with the wasm.
//   native_views <width> <height> < two RGBA photos > the matches, the rectified right view, the disparities
#include <cstdio>
#include <string>

#include "histocut/stereo/stereo.hpp"
#include "histocut/views/rectify.hpp"

using namespace histocut;

int main(int argumentCount, char** arguments) try {
  const std::vector<std::string> words(arguments, arguments + argumentCount);
  const int width = std::stoi(words.at(1));
  const int height = std::stoi(words.at(2));
  std::array<Image, 2> photos;
  for (Image& photo : photos) {
    photo = {std::vector<uint8_t>(size_t{4} * width * height), width, height, 4};
    if (std::fread(photo.data.data(), photo.data.size(), 1, stdin) != 1) return 1;
  }
  std::vector<float> matches;
  for (const auto& [x1, y1, x2, y2] : matchFeatures(photos[0], photos[1])) {
    for (const double value : {x1, y1, x2, y2}) matches.push_back(static_cast<float>(value));
  }
  const RectifiedPair pair = rectify(photos[0], photos[1]);
  const auto write = [](const auto& values) {
    return std::fwrite(values.data(), sizeof values[0], values.size(), stdout) == values.size();
  };
  return write(matches) && write(pair.right.data) && write(stereo(pair.left, pair.right).disparity.data) ? 0
                                                                                                         : 1;
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 1;
}
