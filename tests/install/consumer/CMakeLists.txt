# A game in C++ alone. It fetches bmspack from BMSPACK_URL if that is set, and else finds the installed package.
cmake_minimum_required(VERSION 3.21)
project(game LANGUAGES CXX)
enable_testing()

if(BMSPACK_URL)
  include(FetchContent)
  FetchContent_Declare(bmspack GIT_REPOSITORY "${BMSPACK_URL}" GIT_TAG main)
  FetchContent_MakeAvailable(bmspack)
else()
  find_package(bmspack 1.0 REQUIRED ${COMPONENTS})
endif()

function(add_program name source library)
  if(TARGET ${library})
    add_executable(${name} ${source})
    target_link_libraries(${name} PRIVATE ${library})
  endif()
endfunction()

add_program(game game.cpp bmspack::runtime)
add_program(game_shared game.cpp bmspack::runtime_shared)
add_program(editor editor.cpp bmspack::packer)
add_program(editor_shared editor.cpp bmspack::packer_shared)
add_program(hash hash.cpp bmspack::chunkspec)
add_program(hash_shared hash.cpp bmspack::chunkspec_shared)

bmspack_add_pack(song SOURCE "${SONG}" OUTPUT data/song.ck PROFILE instant LAYOUT linear EXCLUDE "*.psd" STRICT)
