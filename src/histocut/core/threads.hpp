#pragma once

#include <atomic>
#include <cstdint>
#include <memory>

/// What a Team needs of the platform. threads.cpp provides it with std::thread, and the wasm with workers.
namespace histocut::detail::threads {

inline constexpr int limit = 64;

/// Without a `threads` option there is one for each core, up to this many.
inline constexpr int defaultLimit = 8;

int defaultCount();

/// Its destructor waits for those helpers that have started.
struct Helpers {
  virtual ~Helpers() = default;
};

/// Runs work(argument) on up to `count` other threads. They may start late, or never.
std::unique_ptr<Helpers> start(int count, void (*work)(void*), void* argument);

/// Blocks while `word` holds `value` and nobody has called wake. It may return early.
void sleep(std::atomic<int32_t>& word, int32_t value);
void wake(std::atomic<int32_t>& word);

}  // namespace histocut::detail::threads
