# The runtime as the bindings ship it: one file with its codec libraries inside, for WebAssembly, Linux or Windows.
# This is a project of its own, since it builds those libraries from the sources that fetch_sources.sh unpacks.
cmake_minimum_required(VERSION 3.21)
cmake_path(SET top NORMALIZE "${CMAKE_CURRENT_SOURCE_DIR}/../../..")
include("${top}/cmake/Version.cmake")
project(bmspack VERSION ${BMSPACK_VERSION} LANGUAGES C)
set(bmspack_SOURCE_DIR "${top}")

set(BMSPACK_CODEC_SOURCES "${top}/build-sources" CACHE PATH "Folder with the sources of libdeflate, libogg and flac")
foreach(library LIBDEFLATE FLAC VORBIS STB_IMAGE)
  set(BMSPACK_WITH_${library} ON)
endforeach()
set(BMSPACK_WITH_LIBJPEG_TURBO OFF CACHE BOOL "It needs an assembler, and has no SIMD for WebAssembly")

# stb_image.h is copied away from this system's other headers, which a cross-compiler must not see.
find_file(STB_IMAGE_HEADER stb_image.h PATHS /usr/include PATH_SUFFIXES stb NO_CMAKE_FIND_ROOT_PATH REQUIRED)
set(STB_INCLUDE_DIR "${CMAKE_CURRENT_BINARY_DIR}/stb" CACHE PATH "")
configure_file("${STB_IMAGE_HEADER}" "${STB_INCLUDE_DIR}/stb_image.h" COPYONLY)

include(codec_libraries.cmake)
include("${top}/cmake/Targets.cmake")

# Takes the place of the function that asks pkg-config.
function(bmspack_link_modules name module)
  target_link_libraries(bmspack_${name} PRIVATE codec_${module})
endfunction()

if(NOT CMAKE_SYSTEM_PROCESSOR STREQUAL "wasm32")
  set(BMSPACK_BUILD_SHARED ON)
endif()
add_subdirectory("${top}/chunkspec" chunkspec EXCLUDE_FROM_ALL)
add_subdirectory("${top}/runtime" runtime EXCLUDE_FROM_ALL)

if(BMSPACK_BUILD_SHARED)
  set_target_properties(bmspack_runtime_shared PROPERTIES EXCLUDE_FROM_ALL OFF)
  target_link_options(bmspack_runtime_shared PRIVATE -s "$<$<BOOL:${WIN32}>:-static;LINKER:--no-insert-timestamp>")
else()
  add_subdirectory(../web/wasm wasm)
endif()
