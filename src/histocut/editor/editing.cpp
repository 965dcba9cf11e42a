// The wasm compiles this file for size.
#include "histocut/editor/editing.hpp"

#include "histocut/editor/workbench.hpp"

namespace histocut {

using namespace detail;

Editing::Editing(std::unique_ptr<Workbench> bench) : bench_(std::move(bench)) {}
Editing::Editing(Editing&&) noexcept = default;
Editing& Editing::operator=(Editing&&) noexcept = default;
Editing::~Editing() = default;

EditResult Editing::undo() {
  return bench_->history().move(-1);
}

EditResult Editing::redo() {
  return bench_->history().move(1);
}

bool Editing::canUndo() const {
  return save().position > 0;
}

bool Editing::canRedo() const {
  return save().position + 1 < std::ssize(save().steps);
}

const Plane<uint8_t>& Editing::pixels() const {
  return bench_->labels();
}

const EditorState& Editing::state() const {
  return bench_->history().state();
}

Convergence Editing::outcome() const {
  return bench_->history().move(0);
}

const SavedWork& Editing::save() const {
  return bench_->history().saved();
}

}  // namespace histocut
