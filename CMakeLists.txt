cmake_minimum_required(VERSION 3.21)
project(bmspack VERSION 1.0.0 LANGUAGES C DESCRIPTION "Packs BMS songs into one file that games load lazily")

option(BMSPACK_BUILD_PACKER "Build the packing library and the bmspack command" ON)
option(BMSPACK_BUILD_SAMPLES "Build the sample programs" ${PROJECT_IS_TOP_LEVEL})
option(BMSPACK_BUILD_TESTS "Build the tests and benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(BMSPACK_WITH_LIBDEFLATE "Inflate and checksum through libdeflate, which is faster than zlib" ON)
option(BMSPACK_WITH_FLAC "Decode FLAC sounds in the runtime" ON)
option(BMSPACK_WITH_VORBIS "Decode Vorbis sounds in the runtime" ON)
option(BMSPACK_WITH_STB_IMAGE "Decode PNG, JPEG, GIF and TGA images in the runtime" ON)
option(BMSPACK_WERROR "Treat compiler warnings as errors" OFF)
set(BMSPACK_SHARED_DIR "${PROJECT_SOURCE_DIR}/../shared" CACHE PATH
    "Folder with corpus/ and tools/conformance.py; the tests use it when it is there")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

include(cmake/Targets.cmake)
add_subdirectory(chunkspec)
add_subdirectory(runtime)

if(BMSPACK_BUILD_TESTS)
  enable_testing()
  include(cmake/Testing.cmake)
endif()
if(BMSPACK_BUILD_SAMPLES)
  add_subdirectory(samples)
endif()
