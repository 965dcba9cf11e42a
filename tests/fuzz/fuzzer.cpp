#include "input.hpp"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  histocut::fuzz::callEntryPoint({data, size});
  return 0;
}
