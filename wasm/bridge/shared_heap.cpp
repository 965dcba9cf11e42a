// What allocation needs in the build with shared memory.
#include <malloc.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstdlib>
#include <new>

namespace {

constexpr size_t pageBytes = 1 << 16;
constexpr size_t maxPages = 1 << 16;
/// Every block is aligned for SIMD, so that any can serve a vector type.
constexpr size_t vectorBytes = 16;

/// Blocks of one power of two that a thread has freed. Handing them straight back keeps a tile's working
/// memory in that core's cache, and the thread away from malloc's lock.
struct Shelf {
  std::array<void*, 7> blocks;
  size_t count;
};
constexpr int shelfCount = 18;
constexpr size_t largestShelved = size_t{1} << (shelfCount - 1);
thread_local std::array<Shelf, shelfCount> shelves;

/// V8 tells a thread that another has grown the memory only at its next interrupt check, and until then its
/// bulk fills and copies trap in the new part. Growing by nothing brings it up to date at once.
void* usable(void* block, size_t bytes) {
  if (block == nullptr) throw std::bad_alloc();
  const size_t lastPage = (reinterpret_cast<size_t>(block) + bytes) / pageBytes;
  if (lastPage >= __builtin_wasm_memory_size(0)) __builtin_wasm_memory_grow(0, 0);
  return block;
}

}  // namespace

// malloc calls these two, which Emscripten would import from its glue.

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" bool emscripten_resize_heap(size_t bytes) {
  const size_t pages = __builtin_wasm_memory_grow(0, 0);
  const size_t needed = (bytes - 1) / pageBytes + 1;
  const auto growTo = [&](size_t size) { return __builtin_wasm_memory_grow(0, size - pages) != SIZE_MAX; };
  return needed <= pages || growTo(std::min(needed + std::min<size_t>(pages / 8, 512), maxPages)) ||
         growTo(needed);
}

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int sched_yield() {
  return 0;
}

[[gnu::noinline]] void* operator new(size_t bytes) {
  if (bytes <= largestShelved) {
    bytes = std::bit_ceil(std::max(bytes, vectorBytes));
    Shelf& shelf = shelves[std::countr_zero(bytes)];
    if (shelf.count > 0) return shelf.blocks[--shelf.count];
  }
  return usable(memalign(vectorBytes, bytes), bytes);
}

[[gnu::noinline]] void* operator new(size_t bytes, std::align_val_t alignment) {
  if (static_cast<size_t>(alignment) <= vectorBytes) return operator new(bytes);
  return usable(memalign(static_cast<size_t>(alignment), bytes), bytes);
}

[[gnu::noinline]] void operator delete(void* block) noexcept {
  if (block == nullptr) return;
  const int size = std::bit_width(malloc_usable_size(block)) - 1;
  if (size < shelfCount && shelves[size].count < shelves[size].blocks.size()) {
    shelves[size].blocks[shelves[size].count++] = block;
  } else {
    std::free(block);
  }
}

[[gnu::noinline]] void operator delete(void* block, std::align_val_t /*alignment*/) noexcept {
  operator delete(block);
}
