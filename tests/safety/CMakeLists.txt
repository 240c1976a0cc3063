foreach(name history pack_names private proof replacing salvage songs streaming)
  bmspack_command_test(safety_${name} ${name}_test.py)
endforeach()
set_tests_properties(safety_streaming PROPERTIES LABELS no-sanitizers)
