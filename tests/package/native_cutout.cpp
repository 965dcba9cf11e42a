// Cuts out natively, for the Node tests to compare with the wasm.
//   native_cutout <width> <height> <method's index | editor> [<x> <y> <width> <height>] < RGBA, marks > mask
// The editor is given the box, and then a background click at the centre.
#include <cstdio>
#include <string>

#include "histocut/editor/editor.hpp"

using namespace histocut;

namespace {

std::vector<uint8_t> readBytes(size_t count) {
  std::vector<uint8_t> bytes(count);
  bytes.resize(std::fread(bytes.data(), 1, count, stdin));
  return bytes;
}

Mask solve(const std::vector<std::string>& arguments) {
  const auto integer = [&](size_t index) { return std::stoi(arguments.at(index)); };
  const auto number = [&](size_t index) { return std::stod(arguments.at(index)); };
  const size_t pixels = static_cast<size_t>(integer(1)) * integer(2);
  const Image image{readBytes(4 * pixels), integer(1), integer(2), 4};
  const std::vector<uint8_t> marks = readBytes(pixels);
  CutoutOptions options{.marks = marks};
  if (arguments.size() > 4) options.box = Box{number(4), number(5), number(6), number(7)};

  if (arguments.at(3) != "editor") {
    options.method = static_cast<CutoutMethod>(integer(3));
    return cutout(image, options).mask;
  }
  Editor editor(image);
  if (options.box) editor.setBox(*options.box);
  editor.addStroke({backgroundMark, 3, {{image.width / 2.0, image.height / 2.0}}});
  return editor.mask();
}

}  // namespace

int main(int argumentCount, char** arguments) try {
  const Mask mask = solve({arguments, arguments + argumentCount});
  return std::fwrite(mask.data.data(), 1, mask.data.size(), stdout) == mask.data.size() ? 0 : 1;
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 1;
}
