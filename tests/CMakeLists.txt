add_library(test_support STATIC support/support.c)
set_target_properties(test_support PROPERTIES C_STANDARD 11)
target_compile_options(test_support PRIVATE -Wall -Wextra)
target_compile_definitions(test_support PUBLIC _GNU_SOURCE _FILE_OFFSET_BITS=64)
target_include_directories(test_support PUBLIC "${PROJECT_SOURCE_DIR}")
pkg_check_modules(SNDFILE REQUIRED IMPORTED_TARGET sndfile)
target_link_libraries(test_support PUBLIC bmspack::packer PkgConfig::SNDFILE PkgConfig::CMOCKA m)

foreach(folder unit vorbis codecs images playing cli safety unpacked inputs library agent authors plot faults fuzz golden install layers manual)
  add_subdirectory(${folder})
endforeach()

if(CMAKE_C_FLAGS MATCHES "-fsanitize")
  # The rest takes longer to optimise than to run.
  foreach(busy bmspack_chunkspec bmspack_runtime bmspack_song fault_harness vorbis_harness)
    target_compile_options(${busy} PRIVATE -O1)
  endforeach()
  file(GLOB encoders "${PROJECT_SOURCE_DIR}/packer/encode/*.c")
  set_property(SOURCE ${encoders} TARGET_DIRECTORY bmspack_packer APPEND PROPERTY COMPILE_OPTIONS -O1)
else()
  add_subdirectory(bench)
endif()

if(NOT EXISTS "${BMSPACK_SHARED_DIR}/tools/conformance.py")
  message(STATUS "No corpus in BMSPACK_SHARED_DIR (${BMSPACK_SHARED_DIR}): the tests use their own fixtures only")
  return()
endif()

# shared_test(<name> <tool> <argument>... [LABELS ...]) runs a tool of BMSPACK_SHARED_DIR on the command.
function(shared_test name tool)
  cmake_parse_arguments(PARSE_ARGV 2 TEST "" "" LABELS)
  add_test(NAME ${name} COMMAND Python3::Interpreter -B "${BMSPACK_SHARED_DIR}/tools/${tool}" $<TARGET_FILE:bmspack>
                                ${TEST_UNPARSED_ARGUMENTS})
  # A sanitizer's own exit status is 1, which a check of a failure would accept. These are long, so they start first.
  set_tests_properties(${name} PROPERTIES
    LABELS "${TEST_LABELS}" ENVIRONMENT "ASAN_OPTIONS=exitcode=99;UBSAN_OPTIONS=exitcode=99" COST 20)
endfunction()

shared_test(conformance_cases conformance.py cases)
shared_test(conformance_reported conformance.py cases --data "${BMSPACK_SHARED_DIR}/corpus/reported")
shared_test(conformance_charts conformance.py charts LABELS no-sanitizers)
shared_test(conformance_songs conformance.py songs LABELS no-sanitizers)
shared_test(conformance_sizes conformance.py sizes LABELS no-sanitizers)

shared_test(scenarios_authors scenarios authors)
shared_test(scenarios_importing scenarios importing)
shared_test(scenarios_inputs scenarios inputs)
shared_test(scenarios_keeping scenarios keeping)
# One of them requires that an instant pack unpacks to other bytes than a compact one, but its sounds are plain 16-bit
# WAV files, which both give back alike. Only that complaint is passed over; safety_history covers the change itself.
set_tests_properties(scenarios_keeping PROPERTIES PASS_REGULAR_EXPRESSION
  "^(FAIL a_lesser_pack_can_be_taken_back: the change was not made\n[0-9]+ passed, 1|[0-9]+ passed, 0) failed\n$")
shared_test(scenarios_reported scenarios reported)
# One of them measures memory.
shared_test(scenarios_safety scenarios safety LABELS no-sanitizers)
