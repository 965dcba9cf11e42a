# One program for each source file. Debian's Boykov–Kolmogorov library is the peer; nothing else links it.
# conda's compiler does not know Debian's library folders.
find_library(MAXFLOW_LIBRARY maxflow PATH_SUFFIXES ${CMAKE_SYSTEM_PROCESSOR}-linux-gnu REQUIRED)
find_path(MAXFLOW_INCLUDE_DIR maxflow.h PATH_SUFFIXES maxflow-3.0 REQUIRED)
file(GLOB programs CONFIGURE_DEPENDS *.cpp)
foreach(source ${programs})
  get_filename_component(name ${source} NAME_WE)
  add_executable(bench_${name} ${source})
  target_link_libraries(bench_${name} PRIVATE histocut::io ${MAXFLOW_LIBRARY})
  target_include_directories(bench_${name} SYSTEM PRIVATE ${MAXFLOW_INCLUDE_DIR})
  # A run path to that folder would bring in the system's older libstdc++.
  set_target_properties(bench_${name} PROPERTIES SKIP_BUILD_RPATH ON)
endforeach()
