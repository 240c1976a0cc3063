find_package(SDL2 2.0.18 CONFIG QUIET)
find_path(STB_EASY_FONT_DIR stb/stb_easy_font.h)
if(NOT TARGET SDL2::SDL2 OR NOT STB_EASY_FONT_DIR)
  message(STATUS "Skipping samples/player: it needs SDL 2.0.18 or a later SDL2, and stb (libsdl2-dev, libstb-dev)")
  return()
endif()

add_executable(bmspack_player animation.c audio.c draw.c field.c judge.c main.c play.c song_list.c)
bmspack_configure(bmspack_player)
target_include_directories(bmspack_player SYSTEM PRIVATE "${STB_EASY_FONT_DIR}")
target_link_libraries(bmspack_player PRIVATE
  bmspack::runtime $<TARGET_NAME_IF_EXISTS:SDL2::SDL2main> SDL2::SDL2 $<$<BOOL:${UNIX}>:m>)

if(BMSPACK_BUILD_TESTS AND TARGET bmspack)
  add_test(NAME sample_player COMMAND Python3::Interpreter "${CMAKE_CURRENT_SOURCE_DIR}/smoke_test.py"
                                      $<TARGET_FILE:bmspack_player> "${SAMPLE_PACKS}")

  bmspack_test(sample_player_judge SOURCES judge_test.c judge.c LIBRARIES bmspack::runtime)
  target_compile_definitions(test_sample_player_judge PRIVATE SAMPLE_PACK="${SAMPLE_PACKS}/song.ck")

  set_tests_properties(sample_player sample_player_judge PROPERTIES FIXTURES_REQUIRED sample_pack)
endif()
