# modules.json names the files of bindings/ that each wasm module is linked from. All of the modules run on the
# JavaScript that `glue` generates.
include(core.cmake)

add_library(bridge OBJECT bridge/bridge.cpp)
target_link_libraries(bridge PUBLIC embind)
target_compile_features(bridge PUBLIC cxx_std_20)
target_include_directories(bridge PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_options(bridge PUBLIC -Os -flto)
target_link_options(bridge PUBLIC
  -O3 -flto -msimd128 -fwasm-exceptions --no-entry
  -lexports.js # Keeps the names of imports and exports, so that one glue fits every module.
  -sMODULARIZE -sEXPORT_ES6 -sENVIRONMENT=web,worker -sINCOMING_MODULE_JS_API=instantiateWasm
  -sDYNAMIC_EXECUTION=0 -sFILESYSTEM=0 -sTEXTDECODER=2 -sPOLYFILL=0
  -sALLOW_MEMORY_GROWTH -sINITIAL_MEMORY=5MB -sMAXIMUM_MEMORY=4GB -sSTACK_SIZE=1MB)
if(HISTOCUT_SHARED_MEMORY)
  target_sources(bridge PRIVATE bridge/threads.cpp bridge/shared_heap.cpp)
  target_link_options(bridge PUBLIC
    -sSHARED_MEMORY -sIMPORTED_MEMORY -Wl,--export=__wasm_init_tls -sEXPORTED_FUNCTIONS=__emscripten_stack_restore)
endif()
option(HISTOCUT_PROFILE "Keep function names in the wasm, for profilers" OFF)
if(HISTOCUT_PROFILE)
  target_link_options(bridge PUBLIC --profiling-funcs)
endif()

set(CMAKE_EXECUTABLE_SUFFIX_CXX .mjs)

# It takes only what the bridge needs of the core, so that other changes there do not relink it.
add_executable(glue bridge/glue.cpp ../src/histocut/core/error.cpp ../src/histocut/core/image.cpp)
target_link_libraries(glue PRIVATE bridge)

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS modules.json)
file(READ modules.json modules)
string(JSON count LENGTH ${modules})
foreach(position RANGE 1 ${count})
  math(EXPR index "${position} - 1")
  string(JSON name MEMBER ${modules} ${index})
  string(JSON features GET ${modules} ${name})
  string(REGEX MATCHALL "[a-z_]+" sources ${features})
  list(TRANSFORM sources REPLACE ".+" "bindings/\\0.cpp")
  add_executable(${name} ${sources})
  target_link_libraries(${name} PRIVATE bridge histocut histocut_compact)
endforeach()
