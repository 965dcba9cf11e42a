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
#include "histocut/image/strokes.hpp"

/// What the caller of a cut-out gives, and gets back.
namespace histocut {

enum class CutoutMethod { Auto, OneCut, GrabCut, Ftr };

/// Holds the pixels whose centres it covers. It may be dragged backwards, and is clipped to the image.
struct Box {
  double x = 0;
  double y = 0;
  double width = 0;
  double height = 0;
};

/// Object probabilities at any resolution: 0 to 1 as floats, or 0 to 255 as bytes. A Mask fits, and so do
/// bytes that are all 0 or 1.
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
  std::optional<int> bins{};  ///< For each colour channel. `Auto` makes 4 × bins − 3 clusters instead.
  int connectivity = 8;
  bool contrast = true;  ///< false gives the plain Potts term.
  int maxIterations = 200;

  std::optional<int> threads{};  ///< By default one for each core, up to 8. It never changes the result.
  ProgressCallback onProgress{};
};

struct CutoutResult : Convergence {
  Mask mask;
  Rect bounds{};  ///< Around the object; empty if there is none.
  /// For `Auto`, an estimate from 0 to 1 of the mask's intersection over union with what was meant.
  std::optional<double> confidence{};
};

/// The largest image that the method accepts.
inline int64_t maxCutoutPixels(CutoutMethod method) {
  return method == CutoutMethod::Auto ? 200'000'000 : 25'000'000;
}

}  // namespace histocut
