# The Vorbis decoder against libvorbis, on each of its paths.
pkg_check_modules(REFERENCE_VORBIS REQUIRED IMPORTED_TARGET vorbisenc vorbis ogg)
add_library(vorbis_harness STATIC compare.c decoders.c generate.c generate_books.c stream.c)
set_target_properties(vorbis_harness PROPERTIES C_STANDARD 11)
target_compile_options(vorbis_harness PRIVATE -Wall -Wextra)
target_link_libraries(vorbis_harness PUBLIC test_support PkgConfig::REFERENCE_VORBIS)

bmspack_test(vorbis_decoder SOURCES decoder_test.c LIBRARIES vorbis_harness)
set_property(TEST vorbis_decoder APPEND PROPERTY
  ENVIRONMENT "LSAN_OPTIONS=suppressions='${CMAKE_CURRENT_SOURCE_DIR}/libvorbisenc.supp'")
bmspack_test(vorbis_sounds SOURCES sounds_test.c LIBRARIES vorbis_harness LABELS threads)

add_executable(test_vorbis_corpus corpus_test.c)
target_compile_options(test_vorbis_corpus PRIVATE -Wall -Wextra)
target_link_libraries(test_vorbis_corpus PRIVATE vorbis_harness)
if(EXISTS "${BMSPACK_SHARED_DIR}/corpus/vorbis")
  add_test(NAME vorbis_rare_streams COMMAND test_vorbis_corpus "${BMSPACK_SHARED_DIR}/corpus/vorbis")
  add_test(NAME vorbis_corpus_songs COMMAND test_vorbis_corpus "${BMSPACK_SHARED_DIR}/corpus/songs")
  set_tests_properties(vorbis_corpus_songs PROPERTIES LABELS no-sanitizers)
endif()
