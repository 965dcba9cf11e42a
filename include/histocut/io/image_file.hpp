#pragma once

#include <string>

#include "histocut/core/image.hpp"
#include "histocut/core/plane.hpp"

/// Image files for native programs: link histocut::io.
namespace histocut {

/// Decodes a PNG, JPEG or other file that stb_image reads to 1, 3 or 4 channels. Pixels come as stored:
/// EXIF orientation and colour profiles are not applied.
Image readImage(const std::string& path, int channels = 4);

/// Decodes a 16-bit grey PNG with all its bits, and rejects a file that has fewer.
Plane<uint16_t> readDepth(const std::string& path);

void writePng(const std::string& path, const ImageView& image);

}  // namespace histocut
