#pragma once

#include <optional>

#include "histocut/image/label_marks.hpp"
#include "histocut/problem/options.hpp"
#include "histocut/region/scaled_map.hpp"

namespace histocut::detail::region {

/// Refers to a photo and its marks, and says which one object is wanted.
struct Hints {
  const Pyramid& pyramid;
  const LabelMarks& marks;
  uint8_t label = objectMark;  ///< Marks of this value are object, and all others background.
  std::optional<Rect> box{};
  std::optional<Prior> prior{};

  /// The user's marks, with background wherever the photo is transparent and unmarked.
  Plane<uint8_t> constraints(const Window& window) const;
};

/// The margins that a look leaves around a box and around an object, as shares of their size. Training has
/// the like.
inline constexpr double boxMargin = 0.11;
inline constexpr double answerMargin = 0.22;

enum class Mirror { No, Yes, Both };

/// The network's log-odds of object in an area of the photo. `guess` holds probabilities on the network's
/// grid, or nothing. The mean of the answers to a view and to its mirror image is better than either.
ScaledMap look(const Hints& hints, const Rect& area, Plane<float> guess, Mirror mirror, Team& team);

}  // namespace histocut::detail::region
