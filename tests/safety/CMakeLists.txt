# These share the harness and the file makers of tests/cli.
foreach(name pack_names proof replacing salvage songs streaming)
  add_test(NAME safety_${name}
           COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/${name}_test.py" $<TARGET_FILE:bmspack>)
  set_tests_properties(safety_${name} PROPERTIES ENVIRONMENT "PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/cli")
endforeach()
set_tests_properties(safety_streaming PROPERTIES LABELS no-sanitizers)

if(EXISTS "${BMSPACK_SHARED_DIR}/tools/scenarios/safety.py")
  add_test(NAME scenarios_safety
           COMMAND Python3::Interpreter -B "${BMSPACK_SHARED_DIR}/tools/scenarios" $<TARGET_FILE:bmspack> safety)
  # One of them measures memory.
  set_tests_properties(scenarios_safety PROPERTIES LABELS no-sanitizers)
endif()
