add_test(NAME layers COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/layers_test.py")

bmspack_test(song_alone SOURCES song_alone_test.c $<TARGET_OBJECTS:bmspack_song> LIBRARIES bmspack::song)
bmspack_use_internals(test_song_alone)
