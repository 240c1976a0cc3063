foreach(name chunks pack media loader mixer jobs disk_names search_key)
  bmspack_test(${name} SOURCES ${name}_test.c LIBRARIES test_support)
endforeach()
set_tests_properties(loader jobs PROPERTIES LABELS threads)

bmspack_test(converters SOURCES converters_test.c LIBRARIES test_support)
target_link_options(test_converters PRIVATE "LINKER:--wrap=iconv_open")

bmspack_test(locks SOURCES locks_test.c LIBRARIES test_support)
target_link_options(test_locks PRIVATE "LINKER:--wrap=fcntl64")

add_library(test_charts STATIC charts.c)
target_link_libraries(test_charts PUBLIC test_support)
foreach(name bms_text bms_timing bms_notes branches bmson playback chart_property)
  bmspack_test(${name} SOURCES ${name}_test.c LIBRARIES test_charts)
endforeach()
