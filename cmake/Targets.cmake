# The compiler settings that all of the project's own code shares.

function(bmspack_configure target)
  set_target_properties(${target} PROPERTIES C_STANDARD 11 C_STANDARD_REQUIRED ON C_EXTENSIONS OFF)
  if(NOT MSVC)
    # Fused multiply-add would make chart times differ between processors.
    target_compile_options(${target} PRIVATE -Wall -Wextra -Wconversion -Wshadow -ffp-contract=off
                           $<$<BOOL:${BMSPACK_WERROR}>:-Werror>)
  endif()
endfunction()

# Lets a target include the private headers, by their path from the top of the tree.
function(bmspack_use_internals target)
  target_include_directories(${target} PRIVATE "${bmspack_SOURCE_DIR}")
  if(NOT WIN32)
    target_compile_definitions(${target} PRIVATE _GNU_SOURCE _FILE_OFFSET_BITS=64)
  endif()
endfunction()

# Adds bmspack::<name>, whose public headers are in include/ of the calling folder.
function(bmspack_library name)
  set(target bmspack_${name})
  add_library(${target} STATIC ${ARGN})
  add_library(bmspack::${name} ALIAS ${target})
  bmspack_configure(${target})
  bmspack_use_internals(${target})
  target_include_directories(${target} PUBLIC "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>")
  set_target_properties(${target} PROPERTIES C_VISIBILITY_PRESET hidden POSITION_INDEPENDENT_CODE ON)
endfunction()

find_package(PkgConfig)
