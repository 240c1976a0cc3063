# large_test.py is run by hand, since it writes over 4 GiB.
foreach(name add archives faults images library limits names outputs pack reading sounds statistics usage versions)
  bmspack_command_test(cli_${name} ${name}_test.py)
endforeach()
set_tests_properties(cli_limits PROPERTIES LABELS no-sanitizers)

bmspack_test(cli_packer SOURCES packer_test.c LIBRARIES test_support LABELS threads)
