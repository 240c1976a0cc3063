option(BMSPACK_LIBFUZZER "Link the fuzz targets with libFuzzer, as tests/fuzz/run.sh does" OFF)

add_library(fuzz_support STATIC chart_text.c decoder_guards.c media_file.c)
set_target_properties(fuzz_support PROPERTIES C_STANDARD 11)
target_compile_options(fuzz_support PRIVATE -Wall -Wextra)
target_link_libraries(fuzz_support PUBLIC fault_harness)
foreach(guarded bpki_decode_mp3 bpki_decode_with_sndfile bpki_image_file_decode bpki_image_file_size)
  target_link_options(fuzz_support INTERFACE "LINKER:--wrap=${guarded},--undefined=__wrap_${guarded}")
endforeach()

# run.sh fuzzes with every fuzz_*.c. Without libFuzzer, each target is a test that runs its seeds.
function(add_fuzz_target target library)
  if(BMSPACK_LIBFUZZER)
    add_executable(fuzz_${target} fuzz_${target}.c start.c)
    target_link_libraries(fuzz_${target} PRIVATE ${library})
    target_link_options(fuzz_${target} PRIVATE -fsanitize=fuzzer)
  else()
    bmspack_test(fuzz_${target} SOURCES fuzz_${target}.c replay.c LIBRARIES ${library} LABELS faults)
  endif()
endfunction()

foreach(target pack records bms bmson wav ogg bmp rar lanes paletted recoded)
  add_fuzz_target(${target} fuzz_support)
endforeach()
add_fuzz_target(vorbis vorbis_harness)
add_fuzz_target(png random_png)

if(BMSPACK_LIBFUZZER)
  target_sources(fuzz_bms PRIVATE mutate_numbers.c)
  target_sources(fuzz_bmson PRIVATE mutate_numbers.c)
  # New paths through the harness are no progress.
  target_compile_options(fault_harness PRIVATE -fno-sanitize=fuzzer-no-link)
  target_compile_options(vorbis_harness PRIVATE -fno-sanitize=fuzzer-no-link)
else()
  # Compiled though never linked, so that the compiler and the linter see them.
  target_sources(fuzz_support PRIVATE mutate_numbers.c start.c)
endif()
