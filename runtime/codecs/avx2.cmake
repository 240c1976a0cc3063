# The codecs' paths for AVX2, which are compiled apart and chosen at run time.
set(avx2_flags -mavx2 -mbmi2)
if(MINGW AND CMAKE_C_COMPILER_ID STREQUAL "GNU")
  # GCC for Windows puts 32-byte vectors on a stack that it aligns to 16. Without an assembler that makes up for it, the
  # check below fails and the build goes without AVX2.
  list(APPEND avx2_flags -Wa,-muse-unaligned-vector-move)
endif()
include(CheckCSourceCompiles)
include(CMakePushCheckState)
cmake_push_check_state(RESET)
list(JOIN avx2_flags " " CMAKE_REQUIRED_FLAGS)
set(CMAKE_REQUIRED_QUIET ON)
check_c_source_compiles([[
  #if !defined(__x86_64__) || !defined(__AVX2__)
  #error
  #endif
  int main(void) { return __builtin_cpu_supports("avx2"); }
]] BMSPACK_CAN_BUILD_AVX2)
cmake_pop_check_state()

function(bmspack_avx2_source source)
  if(BMSPACK_CAN_BUILD_AVX2)
    target_sources(bmspack_runtime PRIVATE ${source})
    set_source_files_properties(${source} PROPERTIES COMPILE_OPTIONS "${avx2_flags}")
    target_compile_definitions(bmspack_runtime PRIVATE BPK_HAVE_AVX2)
  endif()
endfunction()
