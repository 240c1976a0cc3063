# The codecs of format 2: by themselves, on each of their paths; and in whole packs.
bmspack_test(codecs_paths SOURCES paths_test.c LIBRARIES fault_harness vorbis_harness)
set_property(TEST codecs_paths APPEND PROPERTY
  ENVIRONMENT "LSAN_OPTIONS=suppressions='${PROJECT_SOURCE_DIR}/tests/vorbis/libvorbisenc.supp'")
add_test(NAME codecs_packs COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/packs_test.py"
         $<TARGET_FILE:bmspack>)
