#pragma once

#include <string>

#include "histocut/core/image.hpp"

/// Image files for native programs: link histocut::io.
namespace histocut {

/// Decodes a PNG, JPEG or other file that stb_image reads to 1, 3 or 4 channels. Pixels come as stored:
/// EXIF orientation and colour profiles are not applied.
Image readImage(const std::string& path, int channels = 4);

void writePng(const std::string& path, const ImageView& image);

}  // namespace histocut
