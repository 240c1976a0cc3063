pkg_check_modules(OGG REQUIRED IMPORTED_TARGET ogg)
add_library(fault_harness STATIC exercise.c exercise_chart.c fixtures.c forge.c recoded.c)
set_target_properties(fault_harness PROPERTIES C_STANDARD 11)
target_compile_options(fault_harness PRIVATE -Wall -Wextra)
target_link_libraries(fault_harness PUBLIC test_support PkgConfig::OGG)

foreach(name claims damage decoders failures forgery)
  bmspack_test(faults_${name} SOURCES test_${name}.c LIBRARIES fault_harness LABELS faults)
endforeach()
# One trial frees far less than this. The usual 256 MB would only keep the processor's caches cold.
set_tests_properties(faults_damage faults_forgery PROPERTIES ENVIRONMENT "ASAN_OPTIONS=quarantine_size_mb=16")
# The longest test starts first, so that it does not end alone.
set_tests_properties(faults_forgery PROPERTIES COST 100)
