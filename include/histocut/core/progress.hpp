#pragma once

#include <functional>

namespace histocut {

/// Called between steps with the fraction done, which never falls and ends at 1. To cancel, throw from it:
/// the exception reaches the caller, and no solver or editor is left half changed.
using ProgressCallback = std::function<void(double fraction)>;

/// One stage's share of a callback's range. Cheap to copy; the callback must outlive it.
class Progress {
 public:
  Progress() = default;
  explicit Progress(const ProgressCallback& callback) : callback_(callback ? &callback : nullptr) {}

  void report(double fraction) const {
    if (callback_ != nullptr) (*callback_)(at(fraction));
  }

  /// The sub-stage that runs from one fraction of this stage to another.
  Progress part(double from, double to) const {
    Progress stage = *this;
    stage.from_ = at(from);
    stage.to_ = at(to);
    return stage;
  }

  /// The sub-stage for one of an unknown number of iterations. Half of this stage has gone after `halfway` of
  /// them.
  Progress iteration(int index, double halfway) const {
    return part(index / (index + halfway), (index + 1) / (index + 1 + halfway));
  }

 private:
  double at(double fraction) const { return fraction >= 1 ? to_ : from_ + (to_ - from_) * fraction; }

  const ProgressCallback* callback_ = nullptr;
  double from_ = 0;
  double to_ = 1;
};

}  // namespace histocut
