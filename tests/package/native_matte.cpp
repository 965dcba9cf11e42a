// Mattes natively, for the Node tests to compare with the wasm.
//   native_matte <width> <height> <mask | trimap> < RGBA, then the mask or trimap > RGBA
#include <cstdio>
#include <string>

#include "histocut/matte/matte.hpp"

using namespace histocut;

int main(int argumentCount, char** arguments) try {
  const std::vector<std::string> words(arguments, arguments + argumentCount);
  Mask guide(std::stoi(words.at(1)), std::stoi(words.at(2)));
  Image image{std::vector<uint8_t>(4 * guide.data.size()), guide.width, guide.height, 4};
  for (std::vector<uint8_t>* bytes : {&image.data, &guide.data}) {
    if (std::fread(bytes->data(), bytes->size(), 1, stdin) != 1) return 1;
  }
  MatteOptions options;
  (words.at(3) == "mask" ? options.mask : options.trimap) = guide;
  const Image result = matte(image, options).image;
  return std::fwrite(result.data.data(), result.data.size(), 1, stdout) == 1 ? 0 : 1;
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 1;
}
