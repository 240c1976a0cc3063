# What a game does with the mixer and the loader while it plays.
add_library(mixer_rig STATIC rig.c)
target_compile_options(mixer_rig PRIVATE -Wall -Wextra)
target_link_libraries(mixer_rig PUBLIC test_support)

foreach(name sound clock)
  bmspack_test(mixer_${name} SOURCES ${name}_test.c LIBRARIES mixer_rig)
endforeach()
bmspack_test(mixer_control SOURCES control_test.c LIBRARIES mixer_rig LABELS threads)
bmspack_test(defaults SOURCES defaults_test.c LIBRARIES mixer_rig)
bmspack_test(animation SOURCES animation_test.c LIBRARIES mixer_rig)
bmspack_test(loading SOURCES loading_test.c LIBRARIES test_support LABELS threads)
# The longest test under ThreadSanitizer starts first.
set_tests_properties(loading PROPERTIES COST 50)

if(BMSPACK_BUILD_SHARED)
  add_test(NAME runtime_manual COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/manual_test.py"
                                       "${CMAKE_C_COMPILER}" $<TARGET_FILE:bmspack> $<TARGET_FILE:bmspack_song_shared>)
  # What it compiles cannot load a sanitized library.
  set_tests_properties(runtime_manual PROPERTIES LABELS no-sanitizers)
endif()

add_subdirectory(../bindings bindings)
