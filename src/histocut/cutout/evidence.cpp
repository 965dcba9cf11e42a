#include "histocut/cutout/evidence.hpp"

#include <algorithm>
#include <cmath>

#include "histocut/core/error.hpp"
#include "histocut/core/math.hpp"

namespace histocut {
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

/// The first and past-the-last pixel whose centre lies in an interval; one pixel if it is too short for any.
std::pair<int, int> pixelsOf(double start, double length, int size) {
  const double from = std::clamp<double>(std::min(start, start + length), 0, size);
  const double to = std::clamp<double>(std::max(start, start + length), 0, size);
  if (from == to) return {0, 0};
  if (roundTo(from) < roundTo(to)) return {roundTo(from), roundTo(to)};
  const int only = std::min(static_cast<int>((from + to) / 2), size - 1);
  return {only, only + 1};
}

/// Bilinear taps along one axis. Where the prior is the finer, several are spread over each pixel.
struct Taps {
  struct Tap {
    int first;
    int second;
    float share;  ///< Of the second.
  };

  Taps(int priorSize, int imageSize, int level, int from, int to) {
    const double step = static_cast<double>(priorSize) * (1 << level) / imageSize;
    each = static_cast<int>(std::clamp(step, 1.0, 4.0));
    for (int64_t i = int64_t{from} * each; i < int64_t{to} * each; ++i) {
      const double at = std::clamp((static_cast<double>(i) + 0.5) / each * step - 0.5, 0.0, priorSize - 1.0);
      const int first = static_cast<int>(at);
      taps.push_back({first, std::min(first + 1, priorSize - 1), static_cast<float>(at - first)});
    }
  }

  int each;
  std::vector<Tap> taps;
};

template <typename Value>
Plane<float> resample(const PlaneView<Value>& prior, const Rect& image, const Window& window) {
  const Taps columns(prior.width, image.width(), window.level, window.area.left, window.area.right);
  const Taps rows(prior.height, image.height(), window.level, window.area.top, window.area.bottom);
  const auto blend = [](float a, float b, float share) { return a + (b - a) * share; };
  Plane<float> sums(window.width(), window.height());
  for (size_t j = 0; j < rows.taps.size(); ++j) {
    const Value* upper = prior.row(rows.taps[j].first);
    const Value* lower = prior.row(rows.taps[j].second);
    float* sum = sums.row(static_cast<int>(j) / rows.each);
    const Taps::Tap* tap = columns.taps.data();
    for (int x = 0; x < sums.width; ++x) {
      for (int i = 0; i < columns.each; ++i, ++tap) {
        sum[x] += blend(blend(upper[tap->first], upper[tap->second], tap->share),
                        blend(lower[tap->first], lower[tap->second], tap->share), rows.taps[j].share);
      }
    }
  }
  const auto full =
      static_cast<float>((std::is_floating_point_v<Value> ? 1 : 255) * columns.each * rows.each);
  for (float& sum : sums.data) sum = std::clamp(sum / full, 0.0F, 1.0F);
  return sums;
}

}  // namespace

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

Evidence readEvidence(const ImageView& image, const CutoutOptions& options) {
  requireImage("image", image, maxCutoutPixels(options.method));
  requireWeights(options);
  Evidence evidence;
  if (options.box) evidence.box = readBox(*options.box, image.bounds());
  if (options.prior) std::visit([](const auto& prior) { requirePrior(prior); }, *options.prior);
  evidence.prior = options.prior;
  evidence.marks = gatherMarks(image.width, image.height, options.marks, options.strokes, objectMark,
                               "0 unmarked, 1 background, 2 object");
  return evidence;
}

Rect readBox(const Box& box, const Rect& image) {
  const auto reject = [&](const char* cause) {
    failInvalid({"box { x: ", box.x, ", y: ", box.y, ", width: ", box.width, ", height: ", box.height, " } ",
                 cause, "; it must cover part of the ", image.width(), "×", image.height(), " image"});
  };
  if (!std::isfinite(box.x + box.width) || !std::isfinite(box.y + box.height)) reject("is not finite");
  if (box.width == 0 || box.height == 0) reject("has no area");
  const auto [left, right] = pixelsOf(box.x, box.width, image.width());
  const auto [top, bottom] = pixelsOf(box.y, box.height, image.height());
  const Rect pixels{left, top, right, bottom};
  if (pixels.empty()) reject("lies outside the image");
  return pixels;
}

void requireMask(const MaskView& mask, const ImageView& image) {
  requireSameSize("mask", mask.width, mask.height, image);
  requireOnePerPixel("mask", mask.data.size(), mask.width, mask.height);
}

void requireEnough(const Evidence& evidence, CutoutMethod method) {
  if (evidence.box || evidence.prior) return;
  const uint8_t present = marksPresent(evidence.marks);
  if (present == 0) {
    failInvalid(
        {"nothing says what to cut out; give a box, a prior, or marks or strokes that fall on the image"});
  }
  if (method != CutoutMethod::Auto && (present & backgroundMark) == 0) {
    failInvalid(
        {"nothing says what the background is; this method needs a box, a background mark or a prior "
         "(method 'auto' does not)"});
  }
}

uint8_t marksPresent(const Plane<uint8_t>& marks) {
  uint8_t present = 0;
  for (const uint8_t mark : marks.data) present |= mark;
  return present;
}

Mask whereMarked(const Plane<uint8_t>& marks, uint8_t mark) {
  Mask mask = marks;
  for (uint8_t& value : mask.data) value = value == mark ? 255 : 0;
  return mask;
}

void clearConflicts(Plane<uint8_t>& marks) {
  for (uint8_t& mark : marks.data) mark = mark == (objectMark | backgroundMark) ? unmarked : mark;
}

void imposeMarks(Mask& mask, const Plane<uint8_t>& marks) {
  std::ranges::transform(mask.data, marks.data, mask.data.begin(), [](uint8_t side, uint8_t mark) -> uint8_t {
    return mark == objectMark ? 255 : mark == backgroundMark ? 0 : side;
  });
}

Plane<float> samplePrior(const Prior& prior, const Rect& image, const Window& window) {
  return std::visit([&](const auto& plane) { return resample(plane, image, window); }, prior);
}

}  // namespace histocut
