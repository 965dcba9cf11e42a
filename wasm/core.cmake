# The core as the modules link it: `histocut` holds the loops over pixels and graphs, compiled for speed, and
# `histocut_compact` the files that take little time, whose first line asks that they be compiled for size.
foreach(source ${coreSources})
  file(STRINGS ${source} request LIMIT_INPUT 80 REGEX "^// The wasm compiles this file for size")
  if(request)
    list(APPEND compactSources ${source})
  endif()
endforeach()
list(REMOVE_ITEM coreSources ${compactSources})
# bridge/threads.cpp takes its place.
list(FILTER coreSources EXCLUDE REGEX "/src/histocut/core/threads\\.cpp$")

set_property(TARGET histocut PROPERTY SOURCES ${coreSources} ${PROJECT_BINARY_DIR}/weights.cpp)
add_library(histocut_compact STATIC ${compactSources})
target_compile_features(histocut_compact PRIVATE cxx_std_20)
target_precompile_headers(histocut_compact PRIVATE ${standardHeaders})

# Loops of a fixed length are still unrolled. For the others it only adds bytes, as does inlining large functions.
target_compile_options(histocut PRIVATE
  -O2 -flto "SHELL:-mllvm -unroll-runtime=false" "SHELL:-mllvm -unroll-allow-partial=false"
  "SHELL:-mllvm -inline-threshold=100")
target_link_options(histocut INTERFACE -Wl,-mllvm,-unroll-runtime=false -Wl,-mllvm,-unroll-allow-partial=false
  -Wl,-mllvm,-inline-threshold=100)
target_compile_options(histocut_compact PRIVATE -Os -flto)
