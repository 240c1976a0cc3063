if(EXISTS "${BMSPACK_SHARED_DIR}/tools/scenarios/authors.py")
  add_test(NAME scenarios_authors
           COMMAND Python3::Interpreter -B "${BMSPACK_SHARED_DIR}/tools/scenarios" $<TARGET_FILE:bmspack> authors)
endif()
