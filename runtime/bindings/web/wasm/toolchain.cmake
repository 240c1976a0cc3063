# Emscripten as a plain cross-compiler. Its own toolchain file serves programs that use its JavaScript.
set(CMAKE_SYSTEM_NAME Generic)
set(CMAKE_SYSTEM_PROCESSOR wasm32)
set(CMAKE_USER_MAKE_RULES_OVERRIDE_C "${CMAKE_CURRENT_LIST_DIR}/rules.cmake")

# emcc takes longer to start than most files take to compile. So it only links, and its clang is called with its flags.
if(NOT CMAKE_C_COMPILER)
  execute_process(COMMAND emcc -v -E -xc /dev/null ERROR_VARIABLE command OUTPUT_QUIET COMMAND_ERROR_IS_FATAL ANY)
  execute_process(COMMAND emcc --cflags OUTPUT_VARIABLE CMAKE_C_FLAGS_INIT OUTPUT_STRIP_TRAILING_WHITESPACE)
  string(REGEX MATCH "/[^\" ]*clang[^\" ]*" compiler "${command}")
  string(REPLACE "++" "" compiler "${compiler}")
  set(CMAKE_C_COMPILER "${compiler}" CACHE FILEPATH "")
endif()
set(CMAKE_TRY_COMPILE_PLATFORM_VARIABLES CMAKE_C_COMPILER)
# There is one thread, and the linker takes thread-local variables only with atomics.
string(APPEND CMAKE_C_FLAGS_INIT
  " -msimd128 -mbulk-memory -mnontrapping-fptoint -msign-ext -D_Thread_local= -DSTBI_NO_THREAD_LOCALS")
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
