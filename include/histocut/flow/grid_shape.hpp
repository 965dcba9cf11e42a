#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "histocut/core/grid_steps.hpp"

namespace histocut {

/// An image or a volume. A node owns its edges along the forward steps: right and down, then the next slice
/// in a volume, or down-right and down-left in an image with 8 neighbours.
struct GridShape {
  int width = 0;
  int height = 0;
  std::optional<int> connectivity{};  ///< In an image 4, the default, or 8. In a volume 6.
  std::optional<int> depth{};         ///< A volume of one slice may also be described as an image.

  /// Rejects an empty grid, one past the limit, and a connectivity that it cannot have.
  void check(int64_t maxNodes) const;

  /// Rejects an array that does not hold a plane for each forward step.
  void requirePlanes(std::string_view name, size_t length) const;

  int slices() const { return depth.value_or(1); }
  /// Rows are counted through all slices.
  int rows() const { return height * slices(); }
  int nodeCount() const { return width * rows(); }
  int directions() const { return slices() > 1 ? 3 : connectivity == 8 ? 4 : 2; }

  /// A forward step, in columns and rows.
  GridStep step(int direction) const {
    return isDeep(direction) ? GridStep{0, height} : gridSteps[direction];
  }

  /// How far a forward step moves in the order of the nodes.
  int offset(int direction) const { return step(direction).dy * width + step(direction).dx; }

  /// The columns of a row from which a step stays in the grid.
  struct Columns {
    int first;
    int end;
  };
  Columns columnsWithStep(int row, int direction) const {
    const auto [dx, dy] = step(direction);
    if (isDeep(direction) ? row + dy >= rows() : row % height + dy >= height) return {0, 0};
    return {dx < 0, width - (dx > 0)};
  }

 private:
  bool isDeep(int direction) const { return direction == 2 && slices() > 1; }
};

}  // namespace histocut
