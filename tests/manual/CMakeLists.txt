add_test(NAME manual_links COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/links_test.py")
