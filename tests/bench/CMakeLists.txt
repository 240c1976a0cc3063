find_package(ZLIB REQUIRED)
add_executable(bench_measure measure.c folder_baseline.c)
target_include_directories(bench_measure SYSTEM PRIVATE "${STB_INCLUDE_DIR}")
target_link_libraries(bench_measure PRIVATE test_support ZLIB::ZLIB)

add_executable(bench_generate generate.c)
target_link_libraries(bench_generate PRIVATE test_support)
