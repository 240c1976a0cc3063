# The quick checks of what is installed. install_test.py builds whole projects, so `./dev test-install` runs it.
add_test(NAME man_page COMMAND Python3::Interpreter "${CMAKE_CURRENT_SOURCE_DIR}/man_page_test.py"
                               $<TARGET_FILE:bmspack> "${PROJECT_SOURCE_DIR}/docs/bmspack.1")

if(NOT BMSPACK_BUILD_SHARED)
  return()
endif()

if(CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF")
  add_test(NAME exported_symbols
           COMMAND Python3::Interpreter "${CMAKE_CURRENT_SOURCE_DIR}/exports_test.py" "${CMAKE_NM}"
                   $<TARGET_FILE:bmspack_chunkspec_shared> $<TARGET_FILE:bmspack_runtime_shared>
                   $<TARGET_FILE:bmspack_song_shared> $<TARGET_FILE:bmspack_packer_shared>)
endif()

add_test(NAME sample_python COMMAND Python3::Interpreter "${PROJECT_SOURCE_DIR}/samples/python/list_notes_test.py"
                                    $<TARGET_FILE:bmspack> $<TARGET_FILE:bmspack_runtime_shared>)
# Python cannot load a sanitized library.
set_tests_properties(sample_python PROPERTIES LABELS no-sanitizers)
