# These share the harness and the file makers of tests/cli.
foreach(name completion find manual mount quick remove routing unpack)
  add_test(NAME library_${name}
           COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/${name}_test.py" $<TARGET_FILE:bmspack>)
  set_tests_properties(library_${name} PROPERTIES ENVIRONMENT "PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/cli")
endforeach()
set_tests_properties(library_manual library_mount PROPERTIES SKIP_REGULAR_EXPRESSION "this machine cannot mount")
set_tests_properties(library_mount PROPERTIES LABELS threads)

if(EXISTS "${BMSPACK_SHARED_DIR}/tools/scenarios/library.py")
  add_test(NAME scenarios_library
           COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/scenarios_test.py" $<TARGET_FILE:bmspack>)
  set_tests_properties(scenarios_library PROPERTIES
    ENVIRONMENT "PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/cli;BMSPACK_SHARED_DIR=${BMSPACK_SHARED_DIR}"
    SKIP_REGULAR_EXPRESSION "this machine cannot mount")
endif()

# `./dev sanitize` builds test_NAME for each test with the label `threads`.
add_custom_target(test_library_mount DEPENDS bmspack)
