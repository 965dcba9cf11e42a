// The wasm compiles this file for size.
#include "histocut/core/team.hpp"

#include <algorithm>
#include <exception>
#include <tuple>
#include <utility>
#include <vector>

#include "histocut/core/error.hpp"
#include "histocut/core/math.hpp"
#include "histocut/core/threads.hpp"

namespace histocut::detail {
namespace {

#ifdef HISTOCUT_ONE_THREAD
constexpr bool hasThreads = false;
#else
constexpr bool hasThreads = true;
#endif

/// A number that threads wait on to change. Waking one takes longer than many tasks do, so they spin first.
class Signal {
 public:
  int32_t value() const { return word_; }

  void await(int32_t seen) {
    constexpr int spins = 100'000;
    for (int spin = 0; spin < spins; ++spin) {
      if (word_ != seen) return;
    }
    ++sleepers_;
    threads::sleep(word_, seen);
    --sleepers_;
  }

  void raise() {
    ++word_;
    if (sleepers_ > 0) threads::wake(word_);
  }

 private:
  std::atomic<int32_t> word_;
  std::atomic<int32_t> sleepers_;
};

/// The wasm's std::mutex does nothing without POSIX threads. This lock is not fair: where threads outnumber
/// cores, the one whose turn it is may not be running.
class Lock {
 public:
  void lock() {
    for (int32_t seen = released_.value(); isHeld_.exchange(true); seen = released_.value())
      released_.await(seen);
  }

  void unlock() {
    isHeld_ = false;
    released_.raise();
  }

 private:
  std::atomic<bool> isHeld_;
  Signal released_;
};

/// Which tasks of a loop have started and finished.
class Schedule {
 public:
  Schedule(int count, FunctionRef<bool(int, int)> needs) : needs_(needs), states_(count, State::Waiting) {}

  /// Starts the first task that is free to, or returns −1.
  int take() {
    // The search is bounded, for loops that are one long chain.
    constexpr int lookAhead = 512;
    const int end = std::min(static_cast<int>(states_.size()), firstUnfinished_ + lookAhead);
    for (int index = firstUnfinished_; index < end; ++index) {
      if (states_[index] != State::Waiting) continue;
      int earlier = index - 1;
      while (earlier >= firstUnfinished_ && (states_[earlier] == State::Finished || !needs_(index, earlier)))
        --earlier;
      if (earlier >= firstUnfinished_) continue;
      states_[index] = State::Running;
      ++running_;
      return index;
    }
    return -1;
  }

  void finish(int index) {
    states_[index] = State::Finished;
    --running_;
    ++finished_;
    while (firstUnfinished_ < std::ssize(states_) && states_[firstUnfinished_] == State::Finished)
      ++firstUnfinished_;
  }

  int running() const { return running_; }
  int finished() const { return finished_; }

 private:
  enum class State : uint8_t { Waiting, Running, Finished };

  FunctionRef<bool(int, int)> needs_;
  std::vector<State> states_;
  int firstUnfinished_ = 0;
  int running_ = 0;
  int finished_ = 0;
};

void report(const Reports& reports, int finished, int count) {
  if (finished % reports.every == 0) reports.progress.report(static_cast<double>(finished) / count);
}

}  // namespace

/// The helpers, and the loop in hand. Nothing throws while the lock is held. (std::unique_lock would bring
/// printf into the wasm.)
class Team::Crew {
 public:
  explicit Crew(int helpers)
      : helpers_(threads::start(helpers, [](void* crew) { static_cast<Crew*>(crew)->help(); }, this)) {}

  ~Crew() {
    lock_.lock();
    dismissed_ = true;
    news_.raise();
    lock_.unlock();
  }

  void lead(int count, FunctionRef<bool(int, int)> needs, Task task, const Reports& reports) {
    Loop loop{{count, needs}, task, nullptr};
    lock_.lock();
    loop_ = &loop;
    news_.raise();
    for (int reported = 0; loop.failure ? loop.schedule.running() > 0 : reported < count;) {
      if (loop.failure || reported == loop.schedule.finished()) {
        workOrWait(0);
        continue;
      }
      const int finished = loop.schedule.finished();
      attempt([&] {
        while (reported < finished) report(reports, ++reported, count);
      });
    }
    loop_ = nullptr;
    lock_.unlock();
    if (loop.failure) std::rethrow_exception(loop.failure);
  }

 private:
  struct Loop {
    Schedule schedule;
    Task task;
    std::exception_ptr failure;
  };

  void help() {
    lock_.lock();
    const int member = ++members_;
    while (!dismissed_) workOrWait(member);
    lock_.unlock();
  }

  void workOrWait(int member) {
    const int index = loop_ == nullptr || loop_->failure ? -1 : loop_->schedule.take();
    if (index < 0) {
      const int32_t seen = news_.value();
      lock_.unlock();
      news_.await(seen);
      lock_.lock();
      return;
    }
    attempt([task = loop_->task, index, member] { task(index, member); });
    loop_->schedule.finish(index);
    news_.raise();
  }

  /// Runs `work` with the lock released, and keeps the loop's first exception.
  void attempt(FunctionRef<void()> work) {
    std::exception_ptr failure;
    lock_.unlock();
    try {
      work();
    } catch (...) {
      failure = std::current_exception();
    }
    lock_.lock();
    if (failure && !loop_->failure) loop_->failure = std::move(failure);
  }

  Lock lock_;
  Signal news_;  ///< A loop has begun, a task has finished, or the crew is dismissed.
  Loop* loop_ = nullptr;
  int members_ = 0;
  bool dismissed_ = false;
  std::unique_ptr<threads::Helpers> helpers_;  ///< Last, so that they run only while the rest is alive.
};

Team::Team(std::optional<int> threads) : size_(1) {
  if constexpr (hasThreads) {
    size_ = threads ? *threads : threads::defaultCount();
    requireInRange("threads", size_, 1, threads::limit);
  }
}

Team::~Team() {
  // With one thread there is never a crew, and saying so keeps its destructor out of the download.
  if constexpr (!hasThreads) std::ignore = crew_.release();
}

int Team::size() const {
  return hasThreads ? size_ : 1;
}

void Team::forEachInOrder(int count, FunctionRef<bool(int, int)> needs, Task task, const Reports& reports) {
  if (size() > 1 && count > 1) {
    if (!crew_) crew_ = std::make_unique<Crew>(size() - 1);
    crew_->lead(count, needs, task, reports);
    return;
  }
  for (int index = 0; index < count;) {
    task(index, 0);
    report(reports, ++index, count);
  }
}

void Team::forEach(int count, Task task, const Reports& reports) {
  forEachInOrder(count, [](int, int) { return false; }, task, reports);
}

void Team::forEachArea(std::span<const Rect> areas, int reach, Task task, const Reports& reports) {
  const auto overlap = [&](int a, int b) { return !areas[a].grown(reach).intersection(areas[b]).empty(); };
  forEachInOrder(static_cast<int>(areas.size()), overlap, task, reports);
}

void Team::forEachBand(int width, int height, FunctionRef<void(int, int)> task, const Reports& reports) {
  constexpr int bandPixels = 1 << 16;
  const int rows = divideUp(bandPixels, std::max(width, 1));
  forEach(
      divideUp(height, rows), [&](int band, int) { task(band * rows, std::min((band + 1) * rows, height)); },
      reports);
}

void Team::forEachRow(int width, int height, FunctionRef<void(int)> task, const Reports& reports) {
  const auto rowsOf = [&](int top, int bottom) {
    for (int y = top; y < bottom; ++y) task(y);
  };
  forEachBand(width, height, rowsOf, reports);
}

}  // namespace histocut::detail
