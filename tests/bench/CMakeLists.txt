find_package(ZLIB REQUIRED)
add_executable(bench_measure measure.c folder_baseline.c)
target_include_directories(bench_measure SYSTEM PRIVATE "${STB_INCLUDE_DIR}")
target_link_libraries(bench_measure PRIVATE test_support ZLIB::ZLIB)

add_executable(bench_generate generate.c)
target_link_libraries(bench_generate PRIVATE test_support)

add_executable(bench_vorbis vorbis_decoders.c)
target_link_libraries(bench_vorbis PRIVATE vorbis_harness)
# FFmpeg is under the LGPL, and only ever a yardstick.
pkg_check_modules(FFMPEG QUIET IMPORTED_TARGET libavcodec libavutil)
if(FFMPEG_FOUND)
  target_sources(bench_vorbis PRIVATE ffmpeg_vorbis.c)
  target_compile_definitions(bench_vorbis PRIVATE BENCH_HAVE_FFMPEG)
  target_link_libraries(bench_vorbis PRIVATE PkgConfig::FFMPEG)
endif()
