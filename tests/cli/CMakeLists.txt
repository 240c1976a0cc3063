# large_test.py is run by hand, since it writes over 4 GiB.
foreach(name add archives faults images library limits names pack reading sounds statistics usage versions)
  add_test(NAME cli_${name}
           COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/${name}_test.py" $<TARGET_FILE:bmspack>)
endforeach()
set_tests_properties(cli_limits PROPERTIES LABELS no-sanitizers)

bmspack_test(cli_packer SOURCES packer_test.c LIBRARIES test_support LABELS threads)
