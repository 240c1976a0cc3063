if(NOT BMSPACK_BUILD_PACKER)
  message(STATUS "Skipping the tests: they need the packer (BMSPACK_BUILD_PACKER)")
  set(BMSPACK_BUILD_TESTS OFF)
  return()
endif()

find_package(PkgConfig REQUIRED)
pkg_check_modules(CMOCKA IMPORTED_TARGET cmocka)
find_package(Python3 COMPONENTS Interpreter)
if(NOT CMOCKA_FOUND OR NOT Python3_FOUND)
  message(STATUS "Skipping the tests: they need cmocka and Python 3 (libcmocka-dev, python3)")
  set(BMSPACK_BUILD_TESTS OFF)
  return()
endif()

# A test runs under ASan and UBSan unless it has the label `no-sanitizers`, and under TSan if it has the label `threads`.

# bmspack_test(<name> SOURCES ... [LIBRARIES ...] [LABELS ...]) builds a cmocka program and registers it with CTest.
function(bmspack_test name)
  cmake_parse_arguments(PARSE_ARGV 1 TEST "" "" "SOURCES;LIBRARIES;LABELS")
  add_executable(test_${name} ${TEST_SOURCES})
  set_target_properties(test_${name} PROPERTIES C_STANDARD 11)
  # The time goes in the code under test, so more optimisation would only lengthen the build.
  target_compile_options(test_${name} PRIVATE -Wall -Wextra $<$<CONFIG:Release>:-O1>)
  target_link_libraries(test_${name} PRIVATE ${TEST_LIBRARIES} PkgConfig::CMOCKA)
  add_test(NAME ${name} COMMAND test_${name})
  set_tests_properties(${name} PROPERTIES LABELS "${TEST_LABELS}")
endfunction()

# bmspack_command_test(<name> <file>) runs a Python file on the command, with the harness and file makers of tests/cli.
function(bmspack_command_test name file)
  add_test(NAME ${name} COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/${file}" $<TARGET_FILE:bmspack>)
  set(environment "PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/cli")
  foreach(setting BMSPACK_SHARED_DIR BMSPACK_WITH_EBUR128 BMSPACK_WITH_FONTS)
    list(APPEND environment "${setting}=${${setting}}")
  endforeach()
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "${environment}" SKIP_RETURN_CODE 77)
  # `./dev sanitize` builds test_NAME for each test with the label `threads`.
  add_custom_target(test_${name} DEPENDS bmspack)
endfunction()
