// The wasm compiles this file for size.
#include "histocut/flow/grid_shape.hpp"

#include "histocut/core/array_checks.hpp"
#include "histocut/core/error.hpp"
#include "histocut/core/image.hpp"

namespace histocut {

using namespace detail;

void GridShape::check(int64_t maxNodes) const {
  requireSize("grid", width, height, maxNodes);
  if (slices() < 1) failInvalid({"grid.depth is ", slices(), "; it must be at least 1"});
  if (int64_t{width} * height * slices() > maxNodes) {
    fail(ErrorCode::TooLarge,
         {"grid is ", width, "×", height, "×", slices(), "; the limit is ", maxNodes, " voxels"});
  }
  if (!connectivity || (depth && *connectivity == 6)) return;
  if (slices() > 1) failInvalid({"grid.connectivity is ", *connectivity, "; in a volume it must be 6"});
  if (*connectivity != 4 && *connectivity != 8)
    failInvalid({"grid.connectivity is ", *connectivity, "; it must be 4 or 8, or 6 with a depth"});
}

void GridShape::requirePlanes(std::string_view name, size_t length) const {
  const size_t plane = nodeCount();
  const size_t planes = connectivity ? *connectivity / 2 : depth && length == 3 * plane ? 3 : directions();
  requireLength(name, length, planes * plane, "a plane for each direction");
}

}  // namespace histocut
