#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "histocut/editor/plane_edit.hpp"
#include "histocut/editor/saved_work.hpp"

namespace histocut::detail {

/// An editor's two planes. A pinned pixel keeps its label, so the two together give the user's marks.
enum class Layer { Labels, Pins };
inline constexpr uint8_t firmPin = 1;
inline constexpr uint8_t hairPin = 2;  ///< Holds no label: it asks the matte to estimate alpha.

/// What one operation changed, and what it led to.
struct Step {
  struct Edit {
    Layer layer;
    PlaneEdit change;
  };

  EditorState state;
  Convergence outcome;
  std::vector<Edit> edits;
};

/// The stored form. Users keep it, so any change needs a new version and a reader for the old one.
std::string encode(const Step& step);
Step decodeStep(std::string_view text, const Rect& image);

}  // namespace histocut::detail
