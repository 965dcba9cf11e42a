#pragma once

#include "histocut/matte/samples.hpp"
#include "histocut/matte/tile.hpp"

namespace histocut::detail::matting {

/// Fills the tile's `prior` and `confidence`. Each pixel is explained as a nearby object colour, a nearby
/// background colour, or a mix of one of each; the prior is the mean alpha of all these explanations,
/// weighted by how well they fit, and the confidence falls with their variance. One of the tile's pixels
/// spans `scale` of the pixels that the samples come from.
void estimatePrior(Tile& tile, int scale, int64_t levelPixels, const SampleMap& object,
                   const SampleMap& background);

}  // namespace histocut::detail::matting
