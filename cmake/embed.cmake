# cmake -DINPUT=weights.bin -DOUTPUT=weights.cpp -P embed.cmake
# Writes the network's weights as a string literal, which compilers read far faster than a list of numbers.
file(READ ${INPUT} bytes HEX)
string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${bytes}")
file(WRITE ${OUTPUT} "#include <cstdint>
#include <span>

namespace histocut::detail::network {

std::span<const uint8_t> weightsFile() {
  static const uint8_t bytes[] = \"${bytes}\";
  return {bytes, sizeof bytes - 1};
}

}  // namespace histocut::detail::network
")
