# The core as the modules link it: `histocut` holds the loops over pixels and graphs, compiled for speed, and
# `histocut_compact` the files that profiles show little time in, compiled for size.
set(compact
  "core/(array_checks|error|image|team)"
  "cutout/.*"
  "editor/(editing|editor|history|label_editor|step|workbench)"
  "energy/(checked_model|count_chords|layered_graph|minimize|site_graph|sweeps)"
  "fit/(depth_noise|homographies|label_layout|match_graph|pixel_homographies|plane_shape|planes|regions)"
  "flow/(grid_network|grid_rows|grid_shape|grid_sweeps|min_cut)"
  "geometry/(back_projection|registered_color)"
  "image/strokes"
  "mask/(coco_polygons|number_text|polygons|simplify)"
  "network/unet"
  "problem/evidence"
  "published/(ftr|grabcut|onecut|published)"
  "region/(locate|minimise)"
  "segment/(background|checks)"
  "stereo/(depth|pixel_planes|plane_moves|segment_graph|slanted_planes|stereo|survey)"
  "views/(match_features|match_statistics|matcher|rectify)")
list(JOIN compact "|" compact)
set(compactSources ${coreSources})
list(FILTER compactSources INCLUDE REGEX "/src/histocut/(${compact})\\.cpp$")
list(REMOVE_ITEM coreSources ${compactSources})
# bridge/threads.cpp takes its place.
list(FILTER coreSources EXCLUDE REGEX "/src/histocut/core/threads\\.cpp$")

set_property(TARGET histocut PROPERTY SOURCES ${coreSources} ${PROJECT_BINARY_DIR}/weights.cpp)
add_library(histocut_compact STATIC ${compactSources})
target_compile_features(histocut_compact PRIVATE cxx_std_20)
target_include_directories(histocut_compact PRIVATE ${PROJECT_SOURCE_DIR}/src)

# Loops of a fixed length are still unrolled. For the others it only adds bytes, as does inlining large functions.
target_compile_options(histocut PRIVATE
  -O2 -flto "SHELL:-mllvm -unroll-runtime=false" "SHELL:-mllvm -unroll-allow-partial=false"
  "SHELL:-mllvm -inline-threshold=100")
target_link_options(histocut INTERFACE -Wl,-mllvm,-unroll-runtime=false -Wl,-mllvm,-unroll-allow-partial=false
  -Wl,-mllvm,-inline-threshold=100)
target_compile_options(histocut_compact PRIVATE -Os -flto)

foreach(library histocut histocut_compact)
  target_precompile_headers(${library} PRIVATE
    <algorithm> <array> <cmath> <functional> <memory> <numeric> <optional> <span> <stdexcept> <string> <vector>)
endforeach()
