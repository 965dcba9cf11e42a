// The wasm compiles this file for size.
#include "histocut/problem/checked_input.hpp"

#include <algorithm>
#include <cmath>

#include "histocut/core/error.hpp"
#include "histocut/core/math.hpp"

#include "histocut/image/marks.hpp"

namespace histocut::detail {
namespace {

constexpr double maxWeight = 1e6;

template <typename Value>
void requirePrior(const PlaneView<Value>& prior) {
  requireSize("prior", prior.width, prior.height, maxCutoutPixels(CutoutMethod::Auto));
  requireOnePerPixel("prior.data", prior.data.size(), prior.width, prior.height);
  if constexpr (std::is_floating_point_v<Value>) {
    // Rounding in whatever made the probabilities may carry them a little past the ends.
    constexpr float slack = 0.01F;
    for (size_t i = 0; i < prior.data.size(); ++i) {
      if (prior.data[i] >= -slack && prior.data[i] <= 1 + slack) continue;
      failInvalid({"prior.data[", i, "] is ", prior.data[i], "; floats must be probabilities, from 0 to 1"});
    }
  }
}

template <typename Value>
void keepAsPrior(Plane<Value> values, CheckedInput& input) {
  const auto kept = std::make_shared<const Plane<Value>>(std::move(values));
  input.prior = kept->view();
  input.priorValues = kept;
}

/// Bytes that are all 0 or 1 mean a mask, and not probabilities of at most 1/255.
void widenBinaryPrior(const Prior& prior, CheckedInput& input) {
  const auto* bytes = std::get_if<PlaneView<uint8_t>>(&prior);
  if (bytes != nullptr && marksPresent(*bytes) == 1)
    keepAsPrior(whereMarked({*bytes, bytes->bounds()}, 1), input);
}

/// The first and past-the-last pixel whose centre lies in an interval; one pixel if it is too short for any.
std::pair<int, int> pixelsOf(double start, double length, int size) {
  const double from = std::clamp<double>(std::min(start, start + length), 0, size);
  const double to = std::clamp<double>(std::max(start, start + length), 0, size);
  if (from == to) return {0, 0};
  if (roundTo(from) < roundTo(to)) return {roundTo(from), roundTo(to)};
  const int only = std::min(static_cast<int>((from + to) / 2), size - 1);
  return {only, only + 1};
}

}  // namespace

void CheckedInput::copyPrior() {
  if (!prior || priorValues) return;
  std::visit(
      [&]<typename Value>(PlaneView<Value> view) { keepAsPrior(Plane<Value>(view, view.bounds()), *this); },
      *prior);
}

void requireWeights(const CutoutOptions& options) {
  if (options.smoothness) requireInRange("smoothness", *options.smoothness, 0, maxWeight);
  if (options.histogramWeight) requireInRange("histogramWeight", *options.histogramWeight, 0, maxWeight);
  requireInRange("dataWeight", options.dataWeight, 0, maxWeight);
  if (options.bins) requireInRange("bins", *options.bins, 1, 256);
  requireInRange("maxIterations", options.maxIterations, 1, 1e6);
  if (options.connectivity != 4 && options.connectivity != 8) {
    failInvalid({"connectivity is ", options.connectivity, "; it must be 4 or 8"});
  }
}

CheckedInput checkInput(const ImageView& image, const CutoutOptions& options) {
  requireImage("image", image, maxCutoutPixels(options.method));
  requireWeights(options);
  CheckedInput input;
  if (options.box) input.box = pixelsOfBox(*options.box, image.bounds());
  if (options.prior) {
    std::visit([](const auto& prior) { requirePrior(prior); }, *options.prior);
    input.prior = options.prior;
    widenBinaryPrior(*options.prior, input);
  }
  if (options.method == CutoutMethod::Auto && options.marks.empty() && options.strokes.empty()) return input;
  input.marks = gatherMarks(image.width, image.height, options.marks, options.strokes, objectMark,
                            "0 unmarked, 1 background, 2 object");
  return input;
}

Rect pixelsOfBox(const Box& box, const Rect& image) {
  const auto reject = [&](const char* cause) {
    failInvalid({"box { x: ", box.x, ", y: ", box.y, ", width: ", box.width, ", height: ", box.height, " } ",
                 cause, "; it must cover part of the ", image.width(), "×", image.height(), " image"});
  };
  if (!std::isfinite(box.x + box.width) || !std::isfinite(box.y + box.height)) reject("is not finite");
  if (box.width == 0 || box.height == 0) reject("has no area");
  const bool isFractions = std::min({box.x, box.y, box.width, box.height}) > -0.1 &&
                           std::max({box.x, box.y, box.width, box.height}) < 1.5;
  if (isFractions && std::max(image.width(), image.height()) > 32)
    reject("seems to be in fractions of the image, and not in pixels");
  const auto [left, right] = pixelsOf(box.x, box.width, image.width());
  const auto [top, bottom] = pixelsOf(box.y, box.height, image.height());
  const Rect pixels{left, top, right, bottom};
  if (pixels.empty()) reject("lies outside the image");
  return pixels;
}

void requireMask(const MaskView& mask, const ImageView& image, std::string_view name) {
  requireSameSize(name, mask.width, mask.height, image);
  requireOnePerPixel(name, mask.data.size(), mask.width, mask.height);
}

bool isEnough(const CheckedInput& input, CutoutMethod method) {
  return method == CutoutMethod::Auto || input.box || input.prior ||
         (marksPresent(input.marks) & backgroundMark) != 0;
}

void requireEnough(const CheckedInput& input, CutoutMethod method) {
  if (!isEnough(input, method)) {
    failInvalid(
        {"nothing says what the background is; this method needs a box, a background mark or a prior "
         "(method 'auto' does not)"});
  }
}

}  // namespace histocut::detail
