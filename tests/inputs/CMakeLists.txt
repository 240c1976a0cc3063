# These share the harness and the file makers of tests/cli.
foreach(name images names sounds)
  add_test(NAME inputs_${name}
           COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/odd_${name}_test.py" $<TARGET_FILE:bmspack>)
  set_tests_properties(inputs_${name} PROPERTIES ENVIRONMENT "PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/cli")
endforeach()

if(EXISTS "${BMSPACK_SHARED_DIR}/corpus/reported" AND EXISTS "${BMSPACK_SHARED_DIR}/tools/conformance.py")
  add_test(NAME conformance_reported
           COMMAND Python3::Interpreter -B "${BMSPACK_SHARED_DIR}/tools/conformance.py" $<TARGET_FILE:bmspack> cases
                   --data "${BMSPACK_SHARED_DIR}/corpus/reported")
endif()
if(EXISTS "${BMSPACK_SHARED_DIR}/tools/scenarios/inputs.py")
  add_test(NAME scenarios_inputs
           COMMAND Python3::Interpreter -B "${BMSPACK_SHARED_DIR}/tools/scenarios" $<TARGET_FILE:bmspack> inputs)
endif()
