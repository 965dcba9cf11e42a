#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "histocut/problem/options.hpp"

namespace histocut {

enum class EditorKind { Cutout, Labels };

/// An editor's whole history, as docs/editing.md specifies it. It holds the changes to the pixels rather than
/// the operations, so it reopens as it was under any later solver.
struct SavedWork {
  static constexpr int version = 1;

  EditorKind kind = EditorKind::Cutout;
  int width = 0;
  int height = 0;
  std::vector<std::string> steps;  ///< The first is the first state.
  int position = 0;                ///< The last step that is not undone.
  uint32_t checksum = 0;
};

struct LabelledRect {
  uint8_t label = 0;
  Rect area;
};

/// What an editor knows besides its planes of pixels.
struct EditorState {
  CutoutMethod method = CutoutMethod::Auto;
  bool hasObject = false;           ///< Something has said what a cut-out's object is.
  bool startsFromMask = false;      ///< The mask was given, so a stroke must not replace it with a fresh cut.
  std::optional<int> background{};  ///< The label of pixels that belong to no object, once that is settled.
  Rect tap{};  ///< The pixel that selected a cut-out's object, if any. A box takes its place.
  std::vector<LabelledRect> boxes{};
  std::map<int, std::string> names{};
};

}  // namespace histocut
