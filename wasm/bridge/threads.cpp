// The core's threads, in the build with shared memory. A helper is a worker that has instantiated the same
// module on the same memory, and lives in `serve`. Emscripten's own threads need its glue in every worker,
// which bundlers break; a helper runs only the core, and needs none.
#include "histocut/core/threads.hpp"

#include <emscripten/em_macros.h>

#include <cstddef>
#include <cstdlib>

namespace histocut::detail::threads {
namespace {

constexpr size_t stackBytes = 1 << 20;

int jobThreads = 1;

// The work on offer. A helper takes a ticket before it reads the rest.
std::atomic<int32_t> tickets;
std::atomic<int32_t> returned;
void (*offeredWork)(void*);
void* offeredArgument;

std::atomic<bool> hasLostHelper;

/// The baseline compiler of Node 20 overwrites a local variable of the function that holds this instruction.
/// A volatile pointer keeps every optimiser from inlining it into one that has any.
void (*volatile const wait)(std::atomic<int32_t>&, int32_t,
                            int64_t) = [](std::atomic<int32_t>& word, int32_t value, int64_t nanoseconds) {
  __builtin_wasm_memory_atomic_wait32(reinterpret_cast<int32_t*>(&word), value, nanoseconds);
};

struct Offer final : Helpers {
  explicit Offer(int helpers) : count(helpers) {}

  ~Offer() override {
    const int taken = count - tickets.exchange(0);
    for (int32_t back = returned; back < taken; back = returned) sleep(returned, back);
    returned = 0;
  }

  int count;
};

}  // namespace

int defaultCount() {
  return jobThreads;
}

std::unique_ptr<Helpers> start(int count, void (*work)(void*), void* argument) {
  auto offer = std::make_unique<Offer>(count);
  offeredWork = work;
  offeredArgument = argument;
  tickets = count;
  wake(tickets);
  return offer;
}

void sleep(std::atomic<int32_t>& word, int32_t value) {
  wait(word, value, 100'000'000);
  // The helper's task will never finish, so the call must fail as it would have in this thread.
  if (hasLostHelper) __builtin_trap();
}

void wake(std::atomic<int32_t>& word) {
  __builtin_wasm_memory_atomic_notify(reinterpret_cast<int32_t*>(&word), limit);
}

extern "C" {

// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming)
void __wasm_init_tls(void* block);

/// The linker gives the first thread its thread-local block, but leaves the addresses within it unset.
/// Without them no exception is caught by type.
[[gnu::constructor]] static void locateThreadLocals() {
  __wasm_init_tls(__builtin_wasm_tls_base());
}

EMSCRIPTEN_KEEPALIVE void setThreads(int count) {
  jobThreads = count;
}

/// The top of a helper's stack, with room for its thread-local values above; 0 if there is no memory.
EMSCRIPTEN_KEEPALIVE char* newStack() {
  constexpr size_t alignment = 16;
  auto* const bottom = static_cast<char*>(
      std::aligned_alloc(alignment, stackBytes + (__builtin_wasm_tls_size() / alignment + 1) * alignment));
  return bottom == nullptr ? nullptr : bottom + stackBytes;
}

EMSCRIPTEN_KEEPALIVE void serve() {
  for (;;) {
    if (int32_t left = tickets; left == 0) {
      wait(tickets, 0, -1);
    } else if (tickets.compare_exchange_weak(left, left - 1)) {
      offeredWork(offeredArgument);
      ++returned;
      wake(returned);
    }
  }
}

EMSCRIPTEN_KEEPALIVE void reportTrap() {
  hasLostHelper = true;
}
}

}  // namespace histocut::detail::threads
