# It links all of the song library and nothing above it, so it does not even build if any part of that needs the packer.
add_executable(song_game game.c $<TARGET_OBJECTS:bmspack_song>)
target_link_libraries(song_game PRIVATE bmspack::song)

# The same as BMSPACK_SONG_WITH_LGPL would make it.
add_executable(song_game_lgpl game.c "${PROJECT_SOURCE_DIR}/packer/song/open/song.c")
target_compile_definitions(song_game_lgpl PRIVATE BPK_HAVE_SOUND_LIBRARIES)
target_link_libraries(song_game_lgpl PRIVATE bmspack::packer)

foreach(game song_game song_game_lgpl)
  bmspack_configure(${game})
  bmspack_use_internals(${game})
endforeach()

function(game_test name)
  bmspack_command_test(unpacked_${name} ${name}_test.py)
  add_dependencies(test_unpacked_${name} song_game song_game_lgpl)
  set_property(TEST unpacked_${name} APPEND PROPERTY ENVIRONMENT "BMSPACK_GAME=$<TARGET_FILE:song_game>")
endfunction()

foreach(name same hostile corpus)
  game_test(${name})
endforeach()
set_tests_properties(unpacked_corpus PROPERTIES LABELS no-sanitizers COST 20)

bmspack_test(unpacked_lazy SOURCES lazy_test.c LIBRARIES test_support LABELS threads)

if(TARGET test_shim)
  game_test(memory)
  set_property(TEST unpacked_memory APPEND PROPERTY ENVIRONMENT "BMSPACK_SHIM=$<TARGET_FILE:test_shim>")
  set_tests_properties(unpacked_memory PROPERTIES LABELS no-sanitizers)
endif()
