// The wasm compiles this file for size.
#include "histocut/core/image.hpp"

#include "histocut/core/error.hpp"

namespace histocut {

void requireSize(std::string_view name, int width, int height, int64_t maxPixels) {
  if (width < 1 || height < 1) {
    failInvalid({name, " is ", width, "×", height, "; its width and height must be at least 1"});
  }
  if (int64_t{width} * height > maxPixels) {
    fail(ErrorCode::TooLarge, {name, " is ", width, "×", height, "; the limit is ",
                               static_cast<double>(maxPixels) / 1e6, " megapixels"});
  }
}

void requireImage(std::string_view name, const ImageView& image, int64_t maxPixels) {
  requireSize(name, image.width, image.height, maxPixels);
  const bool knownLayout = image.channels == 1 || image.channels == 3 || image.channels == 4;
  if (!knownLayout || image.data.size() != static_cast<size_t>(image.bounds().area()) * image.channels) {
    failInvalid({name, ".data has ", image.data.size(), " bytes for ", image.width, "×", image.height,
                 " pixels; it must have 1, 3 or 4 bytes a pixel"});
  }
}

void requireOnePerPixel(std::string_view name, size_t length, int width, int height) {
  const int64_t pixels = int64_t{width} * height;
  if (static_cast<int64_t>(length) == pixels) return;
  failInvalid({name, " has ", length, " values; it must have one for each of ", width, "×", height, " = ",
               pixels, " pixels"});
}

void requireSameSize(std::string_view name, int width, int height, const ImageView& image) {
  if (width == image.width && height == image.height) return;
  failInvalid({name, " is ", width, "×", height, "; it must have the image's size, ", image.width, "×",
               image.height});
}

}  // namespace histocut
