# BulletML as a game's own chunks. Of bmspack, this uses only the public API of chunkspec.

function(bulletml_configure target)
  bmspack_configure(${target})
  target_include_directories(${target} PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}")
endfunction()

add_library(bulletml_format STATIC format/code.c format/failure.c)
bulletml_configure(bulletml_format)
target_link_libraries(bulletml_format PUBLIC bmspack::chunkspec $<$<BOOL:${UNIX}>:m>)

add_library(bulletml_runner STATIC runner/call_stack.c runner/library.c runner/motion.c runner/pattern.c runner/runner.c)
bulletml_configure(bulletml_runner)
target_link_libraries(bulletml_runner PUBLIC bulletml_format)

add_library(bulletml_tools STATIC tools/bytes.c tools/field.c)
bulletml_configure(bulletml_tools)
target_link_libraries(bulletml_tools PUBLIC bulletml_runner)

find_package(PkgConfig QUIET)
if(PKG_CONFIG_FOUND)
  pkg_check_modules(BULLETML_STB QUIET IMPORTED_TARGET stb)
endif()
if(BULLETML_STB_FOUND)
  add_executable(bulletml_demo tools/demo.c)
  bulletml_configure(bulletml_demo)
  target_link_libraries(bulletml_demo PRIVATE bulletml_tools PkgConfig::BULLETML_STB)
else()
  message(STATUS "BulletML sample: no stb_image_write, so the demo is skipped")
endif()

find_package(EXPAT QUIET)
if(NOT EXPAT_FOUND)
  message(STATUS "BulletML sample: no Expat, so bulletml_pack, the tests and the benchmark are skipped")
  return()
endif()

add_library(bulletml_compiler STATIC compiler/compiler.c compiler/document.c compiler/expression.c compiler/program.c
  compiler/recursion.c compiler/translate.c)
bulletml_configure(bulletml_compiler)
target_link_libraries(bulletml_compiler PUBLIC bulletml_format PRIVATE EXPAT::EXPAT)

add_executable(bulletml_pack tools/pack.c)
bulletml_configure(bulletml_pack)
target_link_libraries(bulletml_pack PRIVATE bulletml_compiler bulletml_tools)

if(BMSPACK_BUILD_TESTS)
  add_subdirectory(tests)
endif()
