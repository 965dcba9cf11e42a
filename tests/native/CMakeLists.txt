find_package(Catch2 3 QUIET)
if(NOT Catch2_FOUND)
  include(FetchContent)
  FetchContent_Declare(Catch2 GIT_REPOSITORY https://github.com/catchorg/Catch2.git GIT_TAG v3.7.1)
  FetchContent_MakeAvailable(Catch2)
endif()

file(GLOB testSources CONFIGURE_DEPENDS *.cpp)
if(HISTOCUT_RACES)
  list(FILTER testSources INCLUDE REGEX "/(team|threads)_test\\.cpp$")
endif()
add_executable(histocut_tests ${testSources} ../fuzz/entry_points.cpp)
target_link_libraries(histocut_tests PRIVATE histocut::io Catch2::Catch2WithMain)
# The time goes into the library; optimising Catch2's macros only slows the build.
target_compile_options(histocut_tests PRIVATE -O0)
add_test(NAME histocut COMMAND histocut_tests)

# The Node tests compare the wasm with these programs.
add_custom_target(native_programs)
foreach(name calls cutout matte views)
  add_executable(native_${name} ../package/native_${name}.cpp)
  target_link_libraries(native_${name} PRIVATE histocut)
  add_dependencies(native_programs native_${name})
endforeach()
