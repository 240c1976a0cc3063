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

add_executable(bench_images image_decoders.c)
target_include_directories(bench_images SYSTEM PRIVATE "${STB_INCLUDE_DIR}")
target_link_libraries(bench_images PRIVATE test_support)
pkg_check_modules(SPNG QUIET IMPORTED_TARGET spng)
if(SPNG_FOUND)
  target_compile_definitions(bench_images PRIVATE BENCH_HAVE_SPNG)
  target_link_libraries(bench_images PRIVATE PkgConfig::SPNG)
endif()

add_executable(bench_load load.c)
bmspack_use_internals(bench_load)
target_link_libraries(bench_load PRIVATE bmspack::runtime)

add_executable(bench_playing playing.c)
target_link_libraries(bench_playing PRIVATE test_support)

add_executable(bench_resamplers resamplers.c)
target_link_libraries(bench_resamplers PRIVATE mixer_rig)
pkg_check_modules(SPEEXDSP QUIET IMPORTED_TARGET speexdsp)
if(SPEEXDSP_FOUND)
  target_compile_definitions(bench_resamplers PRIVATE BENCH_HAVE_SPEEXDSP)
  target_link_libraries(bench_resamplers PRIVATE PkgConfig::SPEEXDSP)
endif()

add_executable(bench_codecs codecs.c)
target_link_libraries(bench_codecs PRIVATE test_support PkgConfig::bmspack_flac)
