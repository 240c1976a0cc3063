cmake_path(GET CMAKE_CURRENT_SOURCE_DIR PARENT_PATH sample_dir)
set(BMSPACK_BULLETML_GAMES_DIR "/usr/share/games" CACHE PATH
    "Folder with the BulletML patterns of rrootage/, noiz2sa/ and parsec47/")

add_library(bulletml_test_support STATIC support.c)
bmspack_configure(bulletml_test_support)
target_link_libraries(bulletml_test_support PUBLIC bulletml_compiler bulletml_tools PkgConfig::CMOCKA)
target_compile_definitions(bulletml_test_support PUBLIC BML_SAMPLE_DIR="${sample_dir}")

foreach(subject compiler runner loading)
  bmspack_test(bulletml_${subject} SOURCES test_${subject}.c LIBRARIES bulletml_test_support)
endforeach()

if(TARGET bulletml_demo)
  add_test(NAME bulletml_tools COMMAND Python3::Interpreter "${CMAKE_CURRENT_SOURCE_DIR}/test_tools.py"
           $<TARGET_FILE:bulletml_pack> $<TARGET_FILE:bulletml_demo>)
endif()

include(CheckLanguage)
check_language(CXX)
find_path(LIBBULLETML_INCLUDE_DIR bulletml/bulletmlparser.h)
find_library(LIBBULLETML_LIBRARY bulletml)
if(NOT UNIX OR NOT CMAKE_CXX_COMPILER OR NOT LIBBULLETML_INCLUDE_DIR OR NOT LIBBULLETML_LIBRARY)
  message(STATUS "BulletML sample: no libBulletML or no C++ compiler, so the comparison and the benchmark are skipped")
  return()
endif()
enable_language(CXX)

foreach(game rrootage noiz2sa parsec47)
  if(NOT IS_DIRECTORY "${BMSPACK_BULLETML_GAMES_DIR}/${game}")
    message(STATUS "BulletML sample: no ${game}-data, so the comparison and the benchmark skip its patterns")
  endif()
endforeach()

add_library(bulletml_reference STATIC reference.cpp)
bmspack_configure(bulletml_reference)
set_target_properties(bulletml_reference PROPERTIES CXX_STANDARD 14)
target_include_directories(bulletml_reference SYSTEM PRIVATE "${LIBBULLETML_INCLUDE_DIR}")
target_link_libraries(bulletml_reference PUBLIC bulletml_runner PRIVATE "${LIBBULLETML_LIBRARY}")
target_compile_definitions(bulletml_reference PUBLIC BML_GAMES_DIR="${BMSPACK_BULLETML_GAMES_DIR}")

bmspack_test(bulletml_reference SOURCES test_reference.c LIBRARIES bulletml_test_support bulletml_reference)
set_tests_properties(bulletml_reference PROPERTIES
  ENVIRONMENT "LSAN_OPTIONS=suppressions='${CMAKE_CURRENT_SOURCE_DIR}/libbulletml.supp'")

add_executable(bench_bulletml bench.c)
bmspack_configure(bench_bulletml)
target_compile_definitions(bench_bulletml PRIVATE _POSIX_C_SOURCE=200809L BML_SAMPLE_DIR="${sample_dir}")
target_link_libraries(bench_bulletml PRIVATE bulletml_compiler bulletml_tools bulletml_reference)
