# The runtime and libbmspack-song as the bindings ship them, with their libraries inside.
# This is a project of its own, since it builds those libraries from the sources that fetch_sources.sh unpacks.
cmake_minimum_required(VERSION 3.21)
cmake_path(SET top NORMALIZE "${CMAKE_CURRENT_SOURCE_DIR}/../../..")
include("${top}/cmake/Version.cmake")
project(bmspack VERSION ${BMSPACK_VERSION} LANGUAGES C)
set(bmspack_SOURCE_DIR "${top}")

set(BMSPACK_CODEC_SOURCES "${top}/build-sources" CACHE PATH "Folder with a folder of sources for each library")
foreach(library LIBDEFLATE FLAC VORBIS STB_IMAGE)
  set(BMSPACK_WITH_${library} ON)
endforeach()
set(BMSPACK_WITH_LIBJPEG_TURBO OFF CACHE BOOL "It needs an assembler, and has no SIMD for WebAssembly")

# stb_image.h is copied away from this system's other headers, which a cross-compiler must not see.
find_file(STB_IMAGE_HEADER stb_image.h PATHS /usr/include PATH_SUFFIXES stb NO_CMAKE_FIND_ROOT_PATH REQUIRED)
set(STB_INCLUDE_DIR "${CMAKE_CURRENT_BINARY_DIR}/stb" CACHE PATH "")
configure_file("${STB_IMAGE_HEADER}" "${STB_INCLUDE_DIR}/stb_image.h" COPYONLY)

include(codec_libraries.cmake)
include(song_libraries.cmake)
include("${top}/cmake/Targets.cmake")

# Takes the place of the function that asks pkg-config.
function(bmspack_link_modules name)
  list(TRANSFORM ARGN PREPEND codec_)
  target_link_libraries(bmspack_${name} PRIVATE ${ARGN})
endfunction()

if(NOT CMAKE_SYSTEM_PROCESSOR STREQUAL "wasm32")
  set(BMSPACK_BUILD_SHARED ON)
endif()
add_subdirectory("${top}/chunkspec" chunkspec EXCLUDE_FROM_ALL)
add_subdirectory("${top}/runtime" runtime EXCLUDE_FROM_ALL)
add_subdirectory("${top}/packer/song" song EXCLUDE_FROM_ALL)

if(BMSPACK_BUILD_SHARED)
  # It has its own objects of the runtime, so for Windows the static one need not be compiled.
  get_target_property(libraries bmspack_song_shared LINK_LIBRARIES)
  list(REMOVE_ITEM libraries bmspack::runtime)
  list(APPEND libraries codec_libdeflate "$<$<BOOL:${UNIX}>:m;pthread>")
  set_target_properties(bmspack_song_shared PROPERTIES
    EXCLUDE_FROM_ALL OFF OUTPUT_NAME bmspack LINK_LIBRARIES "${libraries}")
  target_link_options(bmspack_song_shared PRIVATE -s "$<$<BOOL:${WIN32}>:-static;LINKER:--no-insert-timestamp>")
else()
  add_subdirectory(../web/wasm wasm)
endif()
