add_test(NAME golden COMMAND Python3::Interpreter "${CMAKE_CURRENT_SOURCE_DIR}/golden_test.py" $<TARGET_FILE:bmspack>
         "${PROJECT_SOURCE_DIR}/samples/song")
