# A project that knows histocut only as an installed package.
cmake_minimum_required(VERSION 3.24)
project(consumer LANGUAGES CXX)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

find_package(histocut 0.1 REQUIRED)
add_executable(consumer consumer.cpp)
target_link_libraries(consumer PRIVATE histocut::histocut histocut::io)

file(READ ../../docs/recipes.md recipes)
string(REGEX MATCH "```cpp\n([^`]*)```" block "${recipes}")
file(WRITE ${CMAKE_BINARY_DIR}/recipe.cpp "${CMAKE_MATCH_1}")
file(COPY_FILE ${CMAKE_SOURCE_DIR}/../../docs/images/editor.jpg ${CMAKE_BINARY_DIR}/photo.jpg)
add_executable(recipe ${CMAKE_BINARY_DIR}/recipe.cpp)
target_link_libraries(recipe PRIVATE histocut::histocut histocut::io)
