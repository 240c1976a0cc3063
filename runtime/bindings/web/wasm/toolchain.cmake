# emcc as a plain cross-compiler. Emscripten's own toolchain file serves programs that use its JavaScript.
set(CMAKE_SYSTEM_NAME Generic)
set(CMAKE_SYSTEM_PROCESSOR wasm32)
set(CMAKE_C_COMPILER emcc)
find_program(CMAKE_AR emar REQUIRED)
find_program(CMAKE_RANLIB emranlib REQUIRED)
# There is one thread, and the linker takes thread-local variables only with atomics.
set(CMAKE_C_FLAGS_INIT "-msimd128 -mbulk-memory -mnontrapping-fptoint -msign-ext -D_Thread_local= -DSTBI_NO_THREAD_LOCALS")
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
