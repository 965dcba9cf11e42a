#pragma once

#include <memory>
#include <optional>

#include "histocut/image/pyramid.hpp"
#include "histocut/problem/options.hpp"

namespace histocut::detail {

/// A cut-out's box, marks and prior, checked and in whole pixels.
struct CheckedInput {
  std::optional<Rect> box;
  /// Empty if there are none and the method is `auto`, which spares a large photo a pass.
  Plane<uint8_t> marks;
  std::optional<Prior> prior;
  std::shared_ptr<const void> priorValues;  ///< What `prior` refers to, unless that is the caller's memory.

  /// Lets `prior` outlive the caller's memory.
  void copyPrior();
};

void requireWeights(const CutoutOptions& options);

/// Checks the image and every option.
CheckedInput checkInput(const ImageView& image, const CutoutOptions& options);

/// The pixels of the image that a box holds.
Rect pixelsOfBox(const Box& box, const Rect& image);

/// Rejects a mask that does not fit the image.
void requireMask(const MaskView& mask, const ImageView& image, std::string_view name = "mask");

/// Whether the method can start from this input.
bool isEnough(const CheckedInput& input, CutoutMethod method);
void requireEnough(const CheckedInput& input, CutoutMethod method);

}  // namespace histocut::detail
