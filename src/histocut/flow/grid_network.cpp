// The wasm compiles this file for size.
#include "histocut/flow/grid_network.hpp"

namespace histocut::detail::grid {

// These are not inline, so that the solvers for all widths of integer share their code.
Frame::Frame(const Layout& layout)
    : Layout(layout),
      heights(static_cast<size_t>(blockCount()) * lanes, cutOff),
      queued(blockCount() + chunkBlocks + 1),
      touched(blockCount()),
      busy(divideUp(blockCount(), chunkBlocks) + 1) {}

Frame::~Frame() = default;

}  // namespace histocut::detail::grid
