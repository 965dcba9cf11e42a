#include "histocut/io/image_file.hpp"

#include <limits>
#include <memory>

#include "histocut/core/error.hpp"

// Static, so that a program with its own copy of stb still links.
#define STB_IMAGE_STATIC
#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_WRITE_STATIC
#define STB_IMAGE_WRITE_IMPLEMENTATION
#include <stb_image.h>
#include <stb_image_write.h>

namespace histocut {

Image readImage(const std::string& path, int channels) {
  if (channels != 1 && channels != 3 && channels != 4) {
    failInvalid({"channels is ", channels, "; it must be 1, 3 or 4"});
  }
  Image image{.data = {}, .channels = channels};
  const std::unique_ptr<stbi_uc, decltype(&stbi_image_free)> pixels(
      stbi_load(path.c_str(), &image.width, &image.height, nullptr, channels), stbi_image_free);
  if (!pixels) failInvalid({"cannot read the image ", path, ": ", stbi_failure_reason()});
  image.data.assign(pixels.get(), pixels.get() + image.view().bounds().area() * channels);
  return image;
}

Plane<uint16_t> readDepth(const std::string& path) {
  Plane<uint16_t> depth;
  const std::unique_ptr<stbi_us, decltype(&stbi_image_free)> values(
      stbi_load_16(path.c_str(), &depth.width, &depth.height, nullptr, 2), stbi_image_free);
  if (!values) failInvalid({"cannot read the image ", path, ": ", stbi_failure_reason()});
  if (stbi_is_16_bit(path.c_str()) == 0) {
    failInvalid({path, " is an 8-bit picture; depth must be a 16-bit grey PNG"});
  }
  // Each value is followed by its alpha, which is 0 where a PNG marks a value as transparent.
  depth.data.resize(depth.bounds().area());
  for (size_t i = 0; i < depth.data.size(); ++i)
    depth.data[i] = values.get()[2 * i + 1] == 0 ? 0 : values.get()[2 * i];
  return depth;
}

void writePng(const std::string& path, const ImageView& image) {
  requireImage("image", image, std::numeric_limits<int>::max() / 5);
  if (stbi_write_png(path.c_str(), image.width, image.height, image.channels, image.data.data(), 0) == 0) {
    failInvalid({"cannot write the image ", path});
  }
}

}  // namespace histocut
