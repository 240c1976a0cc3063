foreach(name completion find import manual mount quick remove routing unpack)
  bmspack_command_test(library_${name} ${name}_test.py)
endforeach()
set_tests_properties(library_mount PROPERTIES LABELS threads)

# Its shared scenarios need FUSE, which not every machine has.
if(EXISTS "${BMSPACK_SHARED_DIR}/tools/scenarios")
  bmspack_command_test(scenarios_library scenarios_test.py)
  set_tests_properties(scenarios_library PROPERTIES LABELS no-sanitizers)
endif()
