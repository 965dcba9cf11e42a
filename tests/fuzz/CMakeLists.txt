# The libFuzzer target, which needs clang. tests/native runs the same entry points on seeded bytes.
target_compile_options(histocut PRIVATE -fsanitize=fuzzer-no-link -fno-sanitize-coverage=trace-cmp)

add_executable(histocut_fuzzer fuzzer.cpp entry_points.cpp)
target_link_libraries(histocut_fuzzer PRIVATE histocut)
target_compile_options(histocut_fuzzer PRIVATE -O0)
target_link_options(histocut_fuzzer PRIVATE -fsanitize=fuzzer)
