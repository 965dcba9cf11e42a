#include "histocut/core/threads.hpp"

#include <algorithm>
#include <exception>
#include <thread>
#include <vector>

namespace histocut::detail::threads {
namespace {

struct Started final : Helpers {
  ~Started() override {
    for (std::thread& thread : all) thread.join();
  }

  std::vector<std::thread> all;
};

}  // namespace

int defaultCount() {
  return std::clamp(static_cast<int>(std::thread::hardware_concurrency()), 1, defaultLimit);
}

std::unique_ptr<Helpers> start(int count, void (*work)(void*), void* argument) {
  auto started = std::make_unique<Started>();
  started->all.reserve(count);
  try {
    for (int i = 0; i < count; ++i) started->all.emplace_back(work, argument);
  } catch (const std::exception&) {
    // The system has no more threads to give, so the team makes do.
    return started;
  }
  return started;
}

void sleep(std::atomic<int32_t>& word, int32_t value) {
  word.wait(value);
}

void wake(std::atomic<int32_t>& word) {
  word.notify_all();
}

}  // namespace histocut::detail::threads
