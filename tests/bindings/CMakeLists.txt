# What `./dev test-web` and `./dev test-dotnet` share: songs, and the C runtime's account of them.
add_executable(binding_songs EXCLUDE_FROM_ALL songs.c)
target_link_libraries(binding_songs PRIVATE vorbis_harness)

add_executable(binding_report EXCLUDE_FROM_ALL report.c)
target_link_libraries(binding_report PRIVATE bmspack::runtime)

foreach(program binding_songs binding_report)
  set_target_properties(${program} PROPERTIES C_STANDARD 11 RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")
  target_compile_options(${program} PRIVATE -Wall -Wextra)
endforeach()
