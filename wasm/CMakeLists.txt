# Each file in bindings/ becomes one wasm module. All of them run on the JavaScript that `glue` generates.
target_compile_options(histocut PRIVATE -flto)

add_library(bridge OBJECT bridge/bridge.cpp)
target_link_libraries(bridge PUBLIC embind)
target_compile_features(bridge PUBLIC cxx_std_20)
target_include_directories(bridge PUBLIC ${CMAKE_CURRENT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/src)
target_compile_options(bridge PUBLIC -Os -flto)
target_link_options(bridge PUBLIC
  -O3 -flto -msimd128 -fwasm-exceptions --no-entry
  -lexports.js # Keeps the names of imports and exports, so that one glue fits every module.
  -sMODULARIZE -sEXPORT_ES6 -sENVIRONMENT=web,worker -sINCOMING_MODULE_JS_API=instantiateWasm
  -sDYNAMIC_EXECUTION=0 -sFILESYSTEM=0 -sTEXTDECODER=2 -sPOLYFILL=0
  -sALLOW_MEMORY_GROWTH -sINITIAL_HEAP=4MB -sMAXIMUM_MEMORY=4GB -sSTACK_SIZE=1MB)
option(HISTOCUT_PROFILE "Keep function names in the wasm, for profilers" OFF)
if(HISTOCUT_PROFILE)
  target_link_options(bridge PUBLIC --profiling-funcs)
endif()

set(CMAKE_EXECUTABLE_SUFFIX_CXX .mjs)

# It takes only what the bridge needs of the core, so that other changes there do not relink it.
add_executable(glue bridge/glue.cpp ../src/histocut/core/error.cpp ../src/histocut/core/image.cpp)
target_link_libraries(glue PRIVATE bridge)

file(GLOB bindings CONFIGURE_DEPENDS bindings/*.cpp)
foreach(source IN LISTS bindings)
  cmake_path(GET source STEM name)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE bridge histocut)
endforeach()
