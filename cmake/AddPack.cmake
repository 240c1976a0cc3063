cmake_policy(VERSION 3.21)

# bmspack_add_pack(<target> SOURCE <folder or archive> OUTPUT <file> [PROFILE <name>] [LAYOUT <name>]
#                  [ENCODING <name>] [EXCLUDE <glob>...] [HIDDEN] [USED_ONLY] [STRICT])
#
# Adds a target, built by default, that packs a song and packs it again whenever its files change.
function(bmspack_add_pack target)
  cmake_parse_arguments(PARSE_ARGV 1 PACK "HIDDEN;USED_ONLY;STRICT" "SOURCE;OUTPUT;PROFILE;LAYOUT;ENCODING" "EXCLUDE")
  if(DEFINED PACK_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "bmspack_add_pack: unknown arguments: ${PACK_UNPARSED_ARGUMENTS}")
  elseif(DEFINED PACK_KEYWORDS_MISSING_VALUES)
    message(FATAL_ERROR "bmspack_add_pack: no value after ${PACK_KEYWORDS_MISSING_VALUES}")
  elseif(NOT DEFINED PACK_SOURCE OR NOT DEFINED PACK_OUTPUT)
    message(FATAL_ERROR "bmspack_add_pack: SOURCE and OUTPUT are required")
  endif()

  get_filename_component(source "${PACK_SOURCE}" ABSOLUTE BASE_DIR "${CMAKE_CURRENT_SOURCE_DIR}")
  get_filename_component(output "${PACK_OUTPUT}" ABSOLUTE BASE_DIR "${CMAKE_CURRENT_BINARY_DIR}")
  get_filename_component(output_folder "${output}" DIRECTORY)
  cmake_path(IS_PREFIX source "${output}" output_is_in_source)
  if(output_is_in_source)
    message(FATAL_ERROR "bmspack_add_pack: OUTPUT must not be inside SOURCE, or each build would change the song")
  endif()

  if(TARGET bmspack::command AND NOT CMAKE_CROSSCOMPILING AND NOT BMSPACK_COMMAND)
    set(command $<TARGET_FILE:bmspack::command>)
  else()
    find_program(BMSPACK_COMMAND bmspack DOC "The bmspack command that bmspack_add_pack() runs" NO_CMAKE_FIND_ROOT_PATH)
    if(NOT BMSPACK_COMMAND)
      message(FATAL_ERROR "bmspack_add_pack: no bmspack command. Turn BMSPACK_BUILD_PACKER on, or set BMSPACK_COMMAND "
                          "to one that runs on this machine.")
    endif()
    set(command "${BMSPACK_COMMAND}")
  endif()

  # A build folder holds no last copies.
  set(options --quiet --no-backup)
  foreach(keyword PROFILE LAYOUT ENCODING EXCLUDE)
    string(TOLOWER ${keyword} option)
    foreach(value IN LISTS PACK_${keyword})
      list(APPEND options "--${option}=${value}")
    endforeach()
  endforeach()
  if(PACK_HIDDEN)
    list(APPEND options --hidden)
  endif()
  if(PACK_USED_ONLY)
    list(APPEND options --used-only)
  endif()
  if(PACK_STRICT)
    list(APPEND options --strict)
  endif()

  # The pack depends on a listing made at each build, and not on the files: build tools miss a file that is added,
  # removed or replaced by an older one, and cannot spell every name that songs use.
  set(listing "${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/${target}.listing")
  add_custom_target(${target}_listing
    COMMAND "${CMAKE_COMMAND}" "-DSOURCE=${source}" "-DLISTING=${listing}"
            -P "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/ListSong.cmake"
    BYPRODUCTS "${listing}" COMMENT "Looking for changes in ${PACK_SOURCE}" VERBATIM)
  add_custom_command(OUTPUT "${output}"
    COMMAND "${CMAKE_COMMAND}" -E make_directory "${output_folder}"
    COMMAND "${command}" pack "${source}" -o "${output}" ${options}
    DEPENDS "${listing}" "${command}" COMMENT "Packing ${PACK_OUTPUT}" VERBATIM)
  add_custom_target(${target} ALL DEPENDS "${output}")
  add_dependencies(${target} ${target}_listing)
endfunction()
