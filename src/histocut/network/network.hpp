#pragma once

#include <optional>

#include "histocut/core/plane.hpp"
#include "histocut/core/simd.hpp"
#include "histocut/core/team.hpp"

/// The small neural network that says what belongs to an object. docs/model.md describes it.
namespace histocut::detail::network {

/// The width and height of the views that the network was trained on.
inline constexpr int viewSide = 128;

/// A square view of a photo, and what is known about the object in it. All planes have one size, which is a
/// multiple of 32.
struct Question {
  /// Red, green and blue from 0 to 255, laid over middle grey; then transparency from 0 to 1.
  Plane<simd::F32x4> pixels;
  Plane<uint8_t> marks;
  std::optional<Rect> box{};
  /// The probability of object by an earlier answer, the mask being edited or a prior. It may be empty.
  Plane<float> guess{};
};

/// The log-odds that each pixel of the view is object.
Plane<float> infer(const Question& question, Team& team);

}  // namespace histocut::detail::network
