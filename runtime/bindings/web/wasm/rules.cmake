# What toolchain.cmake cannot set itself, since CMake's defaults come after it.
# As in emcc, building for size means that nothing is inlined.
set(CMAKE_C_FLAGS_MINSIZEREL_INIT "-Os -fno-inline-functions -DNDEBUG")
set(CMAKE_C_LINK_EXECUTABLE "emcc -Os -msimd128 <LINK_FLAGS> <OBJECTS> -o <TARGET> <LINK_LIBRARIES>")
