// Cuts a light square out of a dark image, and takes the mask through the PNG file that it is given.
#include <cstdio>
#include <histocut/cutout/cutout.hpp>
#include <histocut/io/image_file.hpp>

int main(int argumentCount, char** arguments) {
  if (argumentCount != 2) return 2;
  histocut::Mask square(48, 48);
  square.fill({14, 14, 34, 34}, 255);

  const histocut::ImageView image{square.data, 48, 48, 1};
  const histocut::CutoutResult result = histocut::cutout(image, {.box = histocut::Box{8, 8, 32, 32}});
  histocut::writePng(arguments[1], {result.mask.data, 48, 48, 1});

  const bool found = histocut::readImage(arguments[1], 1).data == square.data;
  std::puts(found ? "The installed library found the square." : "The installed library gave a wrong mask.");
  return found ? 0 : 1;
}
