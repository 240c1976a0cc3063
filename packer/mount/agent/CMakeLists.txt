# bmspack-agent.jar, beside the command. It is the same for every system, so a cross-build uses this machine's Java.
option(BMSPACK_WITH_AGENT "Build the Java agent of `bmspack connect`, if a JDK and ASM are there" ${PROJECT_IS_TOP_LEVEL})
if(NOT BMSPACK_WITH_AGENT)
  return()
endif()
find_package(Java 9 QUIET COMPONENTS Development)
find_file(BMSPACK_ASM_JAR NAMES asm.jar PATHS /usr/share/java /usr/share/java/objectweb-asm
  NO_CMAKE_FIND_ROOT_PATH DOC "The jar of the ASM library, version 9 or later")
find_file(BMSPACK_ASM_LICENCE NAMES copyright LICENSE.txt PATHS /usr/share/doc/libasm-java /usr/share/licenses/objectweb-asm
  NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH DOC "ASM's licence, which goes into the agent")
if(NOT Java_FOUND OR NOT BMSPACK_ASM_JAR OR NOT BMSPACK_ASM_LICENCE)
  message(STATUS "Skipping the Java agent: it needs a JDK and ASM (default-jdk-headless, libasm-java)")
  return()
endif()

# Short runs are quicker without the second compiler.
set(BMSPACK_JAVAC "${Java_JAVAC_EXECUTABLE}" -J-XX:TieredStopAtLevel=1 -J-XX:+UseSerialGC --release 8 -encoding UTF-8
  -Xlint:all,-options,-path CACHE INTERNAL "")
set(strictness "")
if(BMSPACK_WERROR)
  set(strictness -Werror)
endif()

set(sources Agent.java Entry.java FileHooks.java FilesHooks.java Folder.java OtherHooks.java PackNames.java Patcher.java
  Scratch.java Server.java Servers.java JarMaker.java)
set(jar "${bmspack_BINARY_DIR}/bmspack-agent.jar")
set(classes "${CMAKE_CURRENT_BINARY_DIR}/classes")

# Installed, the agent and the command find each other by relative paths.
include(GNUInstallDirs)
file(RELATIVE_PATH agent_folder "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_DATADIR}/bmspack")
set_source_files_properties("${bmspack_SOURCE_DIR}/packer/cli/commands/connect.c" TARGET_DIRECTORY bmspack
  PROPERTIES COMPILE_DEFINITIONS "BPK_AGENT_FOLDER=\"${agent_folder}\"")
file(RELATIVE_PATH command_folder "${CMAKE_INSTALL_FULL_DATADIR}/bmspack" "${CMAKE_INSTALL_FULL_BINDIR}")

add_custom_command(OUTPUT "${jar}"
  COMMAND "${CMAKE_COMMAND}" -E rm -rf "${classes}"
  COMMAND ${BMSPACK_JAVAC} ${strictness} -classpath "${BMSPACK_ASM_JAR}" -d "${classes}" ${sources}
  COMMAND "${Java_JAVA_EXECUTABLE}" -classpath "${classes}" bmspack.build.JarMaker
          "${jar}" "${classes}" "${BMSPACK_ASM_JAR}" "${BMSPACK_ASM_LICENCE}" "${command_folder}"
  DEPENDS ${sources} "${BMSPACK_ASM_JAR}" WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}" VERBATIM)
add_custom_target(bmspack_agent ALL DEPENDS "${jar}")
if(BMSPACK_INSTALL)
  install(FILES "${jar}" DESTINATION "${CMAKE_INSTALL_DATADIR}/bmspack")
endif()
