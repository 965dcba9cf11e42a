#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <variant>
#include <vector>

#include "histocut/core/convergence.hpp"
#include "histocut/core/image.hpp"
#include "histocut/core/plane.hpp"
#include "histocut/core/progress.hpp"
#include "histocut/image/marks.hpp"
#include "histocut/image/strokes.hpp"

namespace histocut {

enum class CutoutMethod { Auto, OneCut, GrabCut, Ftr };

/// Holds the pixels whose centres it covers. It may be dragged backwards, and is clipped to the image.
struct Box {
  double x = 0;
  double y = 0;
  double width = 0;
  double height = 0;
};

/// Object probabilities at any resolution: 0 to 1 as floats, or 0 to 255 as bytes.
using Prior = std::variant<PlaneView<float>, PlaneView<uint8_t>>;

/// Weights that are left out take the method's default for the kind of input; see docs/methods.md.
struct CutoutOptions {
  std::optional<Box> box{};
  std::span<const uint8_t> marks{};  ///< One a pixel, or empty.
  std::vector<Stroke> strokes{};     ///< Painted over `marks`, in order.
  std::optional<Prior> prior{};

  CutoutMethod method = CutoutMethod::Auto;
  std::optional<double> smoothness{};
  std::optional<double> histogramWeight{};
  double dataWeight = 1;
  std::optional<int> bins{};  ///< For each colour channel.
  int connectivity = 8;
  bool contrast = true;  ///< false gives the plain Potts term.
  int maxIterations = 200;

  std::optional<int> threads{};  ///< By default one for each core, up to 8. It never changes the result.
  ProgressCallback onProgress{};
};

struct CutoutResult : Convergence {
  Mask mask;
};

/// The largest image that the method accepts.
int64_t maxCutoutPixels(CutoutMethod method);

/// Separates one object from its background, given at least one of a box, marks, strokes and a prior.
CutoutResult cutout(const ImageView& image, const CutoutOptions& options);

/// Scores any mask with the energy that `cutout` minimises for the same options. The box, marks and prior
/// may be left out; they set terms and default weights, and are not enforced on the mask.
Energy evaluateEnergy(const ImageView& image, const MaskView& mask, const CutoutOptions& options);

}  // namespace histocut
