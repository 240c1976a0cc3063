foreach(name checklist diff event lettering manual preview sources)
  bmspack_command_test(authors_${name} ${name}_test.py)
endforeach()

bmspack_test(authors_review SOURCES review_test.c LIBRARIES test_support LABELS threads)
target_compile_definitions(test_authors_review PRIVATE MANUAL_PATH="${PROJECT_SOURCE_DIR}/docs/authors.md")
