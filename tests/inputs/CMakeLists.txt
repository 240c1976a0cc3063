foreach(name archives charts images names sounds)
  bmspack_command_test(inputs_${name} odd_${name}_test.py)
endforeach()
