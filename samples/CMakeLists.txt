add_executable(bmspack_sample_load load.c)
bmspack_configure(bmspack_sample_load)
target_link_libraries(bmspack_sample_load PRIVATE bmspack::runtime)

# The samples' tests share one pack of the sample song, so they need the command.
if(BMSPACK_BUILD_TESTS AND TARGET bmspack)
  set(SAMPLE_PACKS "${CMAKE_CURRENT_BINARY_DIR}/packs")
  file(MAKE_DIRECTORY "${SAMPLE_PACKS}")
  add_test(NAME sample_song_packs_without_warnings
           COMMAND $<TARGET_FILE:bmspack> pack "${CMAKE_CURRENT_SOURCE_DIR}/song" -o "${SAMPLE_PACKS}/song.ck" --strict)
  set_tests_properties(sample_song_packs_without_warnings PROPERTIES FIXTURES_SETUP sample_pack)

  add_test(NAME sample_load COMMAND bmspack_sample_load "${SAMPLE_PACKS}/song.ck")
  # The first kick starts measure 1, which at 140 BPM is 4 * 60 / 140 seconds in.
  set_tests_properties(sample_load PROPERTIES
    FIXTURES_REQUIRED sample_pack
    PASS_REGULAR_EXPRESSION "hyper.bme: Twelve Bytes by bmspack, 7K, 140 BPM.* 1.714 s  lane 0  kick.wav, 4852 frames"
    FAIL_REGULAR_EXPRESSION "error|Sanitizer")

  add_test(NAME sample_song_matches_its_generator
           COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/make_song.py" --check)
endif()

add_subdirectory(bulletml)
add_subdirectory(player)
