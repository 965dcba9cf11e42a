#pragma once

#include <optional>
#include <vector>

#include "histocut/core/image.hpp"
#include "histocut/core/progress.hpp"
#include "histocut/geometry/homography.hpp"

namespace histocut {

struct TwoViewOptions {
  std::optional<int> threads{};  ///< By default one for each core, up to 8. It never changes the result.
  ProgressCallback onProgress{};
};

/// Finds points that two photos both show, to a fraction of a pixel and whatever their scale, rotation and
/// exposure. The photos may differ in size, up to `maxViewPixels` each. Unrelated photos give few or none.
std::vector<Match> matchFeatures(const ImageView& left, const ImageView& right,
                                 const TwoViewOptions& options = {});

}  // namespace histocut
