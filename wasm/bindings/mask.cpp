#include <cstdint>
#include <vector>

#include "bridge/bridge.hpp"
#include "histocut/mask/coco_polygons.hpp"
#include "histocut/mask/coco_rle.hpp"
#include "histocut/mask/limits.hpp"
#include "histocut/mask/polygons.hpp"

namespace histocut::wasm {
namespace {

Reply limits(const Request&, const ProgressCallback&) {
  return Reply().set("pixels", maxMaskPixels);
}

Reply encode(const Request& request, const ProgressCallback& onProgress) {
  const CocoRle rle = toCocoRle(request["mask"].plane<uint8_t>());
  onProgress(1);
  return Reply()
      .set("size", Reply::list().push(rle.height).push(rle.width))
      .set("counts", rle.counts.c_str());
}

/// `counts` is the bytes of the compressed string, or the runs as doubles.
Reply decode(const Request& request, const ProgressCallback& onProgress) {
  const int height = request["height"].as<int>();
  const int width = request["width"].as<int>();
  const Request counts = request["counts"];
  Mask mask;
  if (counts.holds<uint8_t>()) {
    const std::vector<uint8_t> text = counts.array<uint8_t>();
    mask = fromCocoRle({height, width, {text.begin(), text.end()}});
  } else {
    mask = fromCocoRuns(height, width, counts.array<double>());
  }
  onProgress(1);
  return Reply().set("mask", mask.data).set("width", width).set("height", height);
}

/// One flat array, since millions of small ones would be slow to make here and to post from a worker. A list
/// is its length and then its items. A polygon is its outer ring and a list of holes; a ring is a list of x
/// y.
Reply trace(const Request& request, const ProgressCallback& onProgress) {
  PolygonOptions options;
  request["tolerance"].readInto(options.tolerance);
  const std::vector<Polygon> polygons = toPolygons(request["mask"].plane<uint8_t>(), options);
  std::vector<int32_t> flat{static_cast<int32_t>(polygons.size())};
  const auto append = [&](const Ring& ring) {
    flat.push_back(static_cast<int32_t>(ring.size()));
    for (const Corner& corner : ring) {
      flat.push_back(corner.x);
      flat.push_back(corner.y);
    }
  };
  for (const Polygon& polygon : polygons) {
    append(polygon.outer);
    flat.push_back(static_cast<int32_t>(polygon.holes.size()));
    for (const Ring& hole : polygon.holes) append(hole);
  }
  onProgress(1);
  return flat;
}

/// One flat array too: each path's number of coordinates, and then those.
Reply traceForCoco(const Request& request, const ProgressCallback& onProgress) {
  PolygonOptions options;
  request["tolerance"].readInto(options.tolerance);
  std::vector<double> flat;
  for (const Path& path : toCocoPolygons(request["mask"].plane<uint8_t>(), options)) {
    flat.push_back(2.0 * static_cast<double>(path.size()));
    for (const auto [x, y] : path) flat.insert(flat.end(), {x, y});
  }
  onProgress(1);
  return flat;
}

Reply fill(const Request& request, const ProgressCallback& onProgress) {
  const Request given = request["shapes"];
  std::vector<std::vector<Path>> shapes(given.length());
  for (size_t i = 0; i < shapes.size(); ++i) {
    for (size_t k = 0; k < given.at(i).length(); ++k) shapes[i].push_back(given.at(i).at(k).points());
  }
  const Mask mask = fromPolygons(shapes, request["width"].as<int>(), request["height"].as<int>());
  onProgress(1);
  return Reply().set("mask", mask.data).set("width", mask.width).set("height", mask.height);
}

}  // namespace

EMSCRIPTEN_BINDINGS(mask) {
  expose<limits>("maskLimits");
  expose<encode>("toCocoRle");
  expose<decode>("fromCocoRle");
  expose<trace>("toPolygons");
  expose<traceForCoco>("toCocoPolygons");
  expose<fill>("fromPolygons");
}

}  // namespace histocut::wasm
