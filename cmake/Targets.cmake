# How the project's own targets are declared.

# The compiler settings that they all share.
function(bmspack_configure target)
  set_target_properties(${target} PROPERTIES C_STANDARD 11 C_STANDARD_REQUIRED ON C_EXTENSIONS OFF)
  if(NOT MSVC)
    # Fused multiply-add would make chart times differ between processors.
    target_compile_options(${target} PRIVATE -Wall -Wextra -Wconversion -Wshadow -ffp-contract=off
                           $<$<BOOL:${BMSPACK_WERROR}>:-Werror>)
  endif()
  if(MINGW)
    # Its isfinite() macro draws this warning at every use.
    target_compile_options(${target} PRIVATE -Wno-float-conversion)
  endif()
endfunction()

# Lets a target include the private headers, by their path from the top of the tree.
function(bmspack_use_internals target)
  target_include_directories(${target} PRIVATE "${bmspack_SOURCE_DIR}")
  if(NOT WIN32)
    target_compile_definitions(${target} PRIVATE _GNU_SOURCE _FILE_OFFSET_BITS=64)
  endif()
endfunction()

# Adds the static bmspack::<name>, whose public headers are in include/ of the calling folder.
function(bmspack_library name)
  set(target bmspack_${name})
  add_library(${target} STATIC ${ARGN})
  add_library(bmspack::${name} ALIAS ${target})
  bmspack_configure(${target})
  bmspack_use_internals(${target})
  target_include_directories(${target} PUBLIC "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>")
  string(REPLACE "-runtime" "" file_name bmspack-${name})
  set_target_properties(${target} PROPERTIES
    OUTPUT_NAME ${file_name} EXPORT_NAME ${name} C_VISIBILITY_PRESET hidden POSITION_INDEPENDENT_CODE ON)
endfunction()

# Links a library to pkg-config modules, and notes them for the installed package, which has to find them again.
function(bmspack_link_modules name)
  find_package(PkgConfig QUIET)
  if(NOT PKG_CONFIG_FOUND)
    message(FATAL_ERROR "bmspack needs pkg-config to find ${ARGN}. With BMSPACK_BUILD_PACKER and every BMSPACK_WITH_ "
                        "option off, it needs only zlib.")
  endif()
  foreach(module IN LISTS ARGN)
    pkg_check_modules(bmspack_${module} REQUIRED IMPORTED_TARGET ${module})
    target_link_libraries(bmspack_${name} PRIVATE PkgConfig::bmspack_${module})
  endforeach()
  set_property(TARGET bmspack_${name} APPEND PROPERTY BMSPACK_MODULES ${ARGN})
endfunction()

# A DLL needs objects of its own: dllexport in the static ones would make every game export the API.
function(bmspack_dll_objects name)
  if(NOT (WIN32 AND BMSPACK_BUILD_SHARED))
    return()
  endif()
  set(static bmspack_${name})
  get_target_property(sources ${static} SOURCES)
  add_library(${static}_dll_objects OBJECT ${sources})
  bmspack_configure(${static}_dll_objects)
  target_compile_definitions(${static}_dll_objects PRIVATE
    BPK_BUILDING_DLL "$<TARGET_PROPERTY:${static},COMPILE_DEFINITIONS>")
  target_include_directories(${static}_dll_objects PRIVATE "${bmspack_SOURCE_DIR}")
  target_include_directories(${static}_dll_objects SYSTEM PRIVATE "$<TARGET_PROPERTY:${static},INCLUDE_DIRECTORIES>")
endfunction()

# Adds bmspack::<name>_shared once bmspack::<name> is complete. The layers call each other's hidden functions, so each
# shared library holds its own copy of the layers below it, which follow <name>.
function(bmspack_shared_library name)
  if(NOT BMSPACK_BUILD_SHARED)
    return()
  endif()
  set(static bmspack_${name})
  set(shared ${static}_shared)

  bmspack_dll_objects(${name})
  set(objects_suffix "")
  if(WIN32)
    set(objects_suffix _dll_objects)
  endif()

  add_library(${shared} SHARED)
  add_library(bmspack::${name}_shared ALIAS ${shared})
  foreach(layer ${name} ${ARGN})
    target_sources(${shared} PRIVATE $<TARGET_OBJECTS:bmspack_${layer}${objects_suffix}>)
    get_target_property(folder bmspack_${layer} SOURCE_DIR)
    target_include_directories(${shared} INTERFACE "$<BUILD_INTERFACE:${folder}/include>")
  endforeach()
  # Not the static library itself, which a DLL would compile only to take no code from it.
  get_target_property(libraries ${static} LINK_LIBRARIES)
  target_link_libraries(${shared} PRIVATE ${libraries})

  get_target_property(file_name ${static} OUTPUT_NAME)
  set_target_properties(${shared} PROPERTIES
    OUTPUT_NAME ${file_name} EXPORT_NAME ${name}_shared LINKER_LANGUAGE C
    VERSION ${bmspack_VERSION} SOVERSION ${bmspack_VERSION_MAJOR})
  if(MSVC)
    # The import library would have the static one's name.
    set_target_properties(${shared} PROPERTIES ARCHIVE_OUTPUT_NAME ${file_name}-import)
  elseif(CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF")
    # With two of these libraries in one program, each must still call its own copy.
    target_link_options(${shared} PRIVATE "LINKER:-Bsymbolic-functions"
                        "LINKER:--version-script=${CMAKE_CURRENT_FUNCTION_LIST_DIR}/exports.map")
  endif()
endfunction()
