if(NOT TARGET bmspack::song)
  message(STATUS "Skipping samples/player: it needs libbmspack-song (BMSPACK_BUILD_SONG)")
  return()
endif()
find_package(SDL2 2.0.18 CONFIG QUIET)
find_package(PkgConfig QUIET)
if(PKG_CONFIG_FOUND)
  pkg_check_modules(PLAYER_TEXT QUIET IMPORTED_TARGET SDL2_ttf>=2.0.18 fontconfig)
endif()
if(NOT TARGET SDL2::SDL2 OR NOT PLAYER_TEXT_FOUND)
  message(STATUS "Skipping samples/player: it needs SDL2 and SDL2_ttf from 2.0.18 on, and fontconfig "
                 "(libsdl2-dev, libsdl2-ttf-dev, libfontconfig-dev)")
  return()
endif()

add_executable(bmspack_player animation.c audio.c draw.c field.c judge.c main.c play.c preview.c song_list.c text.c)
bmspack_configure(bmspack_player)
# For an analyser, SDL would otherwise turn SDL_strdup() into strdup(), which C11 lacks.
target_compile_definitions(bmspack_player PRIVATE SDL_DISABLE_ANALYZE_MACROS)
target_link_libraries(bmspack_player PRIVATE
  bmspack::song $<TARGET_NAME_IF_EXISTS:SDL2::SDL2main> SDL2::SDL2 PkgConfig::PLAYER_TEXT $<$<BOOL:${UNIX}>:m>)

if(BMSPACK_BUILD_TESTS AND TARGET bmspack)
  add_test(NAME sample_player COMMAND Python3::Interpreter "${CMAKE_CURRENT_SOURCE_DIR}/smoke_test.py"
                                      $<TARGET_FILE:bmspack_player> "${SAMPLE_PACKS}")

  bmspack_test(sample_player_judge SOURCES judge_test.c judge.c LIBRARIES bmspack::runtime m)
  target_compile_definitions(test_sample_player_judge PRIVATE SAMPLE_PACK="${SAMPLE_PACKS}/song.ck")

  set_tests_properties(sample_player sample_player_judge PROPERTIES FIXTURES_REQUIRED sample_pack)
endif()
