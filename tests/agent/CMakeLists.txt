bmspack_command_test(agent_connect connect_test.py)
bmspack_command_test(agent_server server_test.py)
set_tests_properties(agent_server PROPERTIES LABELS threads)
if(NOT TARGET bmspack_agent OR CMAKE_C_FLAGS MATCHES "-fsanitize")
  return()
endif()

find_package(Java REQUIRED COMPONENTS Development)
set(sources Benchmark.java Calls.java FFmpegFrameGrabber.java FileHandle.java Game.java)
set(classes "${CMAKE_CURRENT_BINARY_DIR}/classes")
set(jar "${CMAKE_CURRENT_BINARY_DIR}/game.jar")
add_custom_command(OUTPUT "${jar}"
  COMMAND ${BMSPACK_JAVAC} -Werror -d "${classes}" ${sources}
  COMMAND "${Java_JAR_EXECUTABLE}" cfe "${jar}" game.Game -C "${classes}" .
  DEPENDS ${sources} WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}" VERBATIM)
add_custom_target(agent_game ALL DEPENDS "${jar}" bmspack_agent)

bmspack_command_test(agent_game game_test.py)
set_tests_properties(agent_game PROPERTIES LABELS no-sanitizers)
