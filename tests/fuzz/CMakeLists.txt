option(BMSPACK_LIBFUZZER "Let the fuzz targets be linked with libFuzzer, for tests/fuzz/run.sh" OFF)

add_library(fuzz_support STATIC chart_text.c decoder_guards.c media_file.c played_song.c)
set_target_properties(fuzz_support PROPERTIES C_STANDARD 11)
target_compile_options(fuzz_support PRIVATE -Wall -Wextra)
target_link_libraries(fuzz_support PUBLIC fault_harness)
foreach(guarded bpki_decode_through_libraries bpki_image_file_decode bpki_image_file_size)
  target_link_options(fuzz_support INTERFACE "LINKER:--wrap=${guarded},--undefined=__wrap_${guarded}")
endforeach()

# Each target is a test that runs its seeds. run.sh fuzzes with every fuzz_*.c.
function(add_fuzz_target target library)
  add_library(fuzz_${target}_code OBJECT fuzz_${target}.c)
  target_compile_options(fuzz_${target}_code PRIVATE -Wall -Wextra)
  target_link_libraries(fuzz_${target}_code PUBLIC ${library})
  bmspack_test(fuzz_${target} SOURCES $<TARGET_OBJECTS:fuzz_replay> LIBRARIES fuzz_${target}_code LABELS faults)
  if(BMSPACK_LIBFUZZER)
    target_compile_options(fuzz_${target}_code PRIVATE -fsanitize=fuzzer-no-link)
    add_executable(fuzz_${target} EXCLUDE_FROM_ALL $<TARGET_OBJECTS:fuzz_start>)
    target_link_libraries(fuzz_${target} PRIVATE fuzz_${target}_code)
    target_link_options(fuzz_${target} PRIVATE -fsanitize=fuzzer)
  endif()
endfunction()

foreach(part mutate_numbers replay start)
  add_library(fuzz_${part} OBJECT ${part}.c)
  target_compile_options(fuzz_${part} PRIVATE -Wall -Wextra)
  target_link_libraries(fuzz_${part} PRIVATE test_support)
endforeach()

foreach(target pack records bms bmson wav ogg bmp rar zip folder lanes paletted recoded)
  add_fuzz_target(${target} fuzz_support)
endforeach()
add_fuzz_target(vorbis vorbis_harness)
add_fuzz_target(png random_png)

if(BMSPACK_LIBFUZZER)
  target_sources(fuzz_bms PRIVATE $<TARGET_OBJECTS:fuzz_mutate_numbers>)
  target_sources(fuzz_bmson PRIVATE $<TARGET_OBJECTS:fuzz_mutate_numbers>)
  # New paths through the harnesses are no progress.
  foreach(guide bmspack_chunkspec bmspack_runtime bmspack_song bmspack_packer fuzz_support random_png)
    target_compile_options(${guide} PRIVATE -fsanitize=fuzzer-no-link)
  endforeach()
  # These compare only what they have calculated, which a fuzzer cannot copy into its input. Telling it is slow.
  set(arithmetic runtime/codecs/*/avx2.c runtime/codecs/samples.c runtime/codecs/vorbis/exact_math.c
    runtime/codecs/vorbis/paths/*.c runtime/codecs/vorbis/setup/huffman.c runtime/mixer/bus.c runtime/mixer/limiter.c
    runtime/mixer/resampler.c packer/encode/lanes.c packer/encode/taps.c packer/encode/training.c)
  list(TRANSFORM arithmetic PREPEND "${PROJECT_SOURCE_DIR}/")
  file(GLOB arithmetic ${arithmetic})
  set_property(SOURCE ${arithmetic} TARGET_DIRECTORY bmspack_runtime bmspack_packer APPEND
    PROPERTY COMPILE_OPTIONS -fno-sanitize-coverage=trace-cmp)
  # Nor are new paths through stb_image progress: see decoder_guards.c.
  set_property(SOURCE "${PROJECT_SOURCE_DIR}/runtime/codecs/image_file/stb.c" TARGET_DIRECTORY bmspack_runtime APPEND
    PROPERTY COMPILE_OPTIONS -fno-sanitize=fuzzer-no-link)
endif()
