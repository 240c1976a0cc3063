set(features "BMSPACK_WITH_FONTS=${BMSPACK_WITH_FONTS};BMSPACK_WITH_EBUR128=${BMSPACK_WITH_EBUR128}")
# These share the harness and the file makers of tests/cli.
foreach(name checklist diff event lettering manual preview sources)
  add_test(NAME authors_${name}
           COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/${name}_test.py" $<TARGET_FILE:bmspack>)
  set_tests_properties(authors_${name} PROPERTIES ENVIRONMENT
    "PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/cli;${features}")
endforeach()

bmspack_test(authors_review SOURCES review_test.c LIBRARIES test_support LABELS threads)
target_compile_definitions(test_authors_review PRIVATE MANUAL_PATH="${PROJECT_SOURCE_DIR}/docs/authors.md")

if(EXISTS "${BMSPACK_SHARED_DIR}/tools/scenarios/authors.py")
  add_test(NAME scenarios_authors
           COMMAND Python3::Interpreter -B "${BMSPACK_SHARED_DIR}/tools/scenarios" $<TARGET_FILE:bmspack> authors)
endif()
