# bmspack.wasm. It exports the functions that the TypeScript declares.
set(declarations "${CMAKE_CURRENT_SOURCE_DIR}/../src/wasm/exports.ts")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${declarations}")
file(STRINGS "${declarations}" exports REGEX "^  (bpk[a-z0-9_]+|malloc|free)\\(")
string(REGEX MATCHALL "  [a-z0-9_]+\\(" exports "${exports}")
list(TRANSFORM exports REPLACE "  (.+)\\(" "_\\1")
list(JOIN exports "," exports)

add_executable(bmspack_wasm clock.c pack.c pieces.c)
bmspack_configure(bmspack_wasm)
bmspack_use_internals(bmspack_wasm)
set_target_properties(bmspack_wasm PROPERTIES OUTPUT_NAME bmspack SUFFIX .wasm)
target_link_libraries(bmspack_wasm PRIVATE bmspack::runtime)
target_link_options(bmspack_wasm PRIVATE --no-entry -sSTANDALONE_WASM -sWASM_BIGINT -sERROR_ON_UNDEFINED_SYMBOLS=0
  -sWARN_ON_UNDEFINED_SYMBOLS=0 -sALLOW_MEMORY_GROWTH -sINITIAL_MEMORY=1MB -sTOTAL_STACK=512KB
  "-sEXPORTED_FUNCTIONS=${exports}")
set_target_properties(bmspack_runtime bmspack_chunkspec codec_flac codec_libdeflate codec_ogg PROPERTIES
  POSITION_INDEPENDENT_CODE OFF)
# With the stack below the data, an overflow traps and overwrites nothing.
target_link_options(bmspack_wasm PRIVATE LINKER:--stack-first)

# It is built for size, but for the files through which every sample or pixel passes.
set(busiest_files codecs/image_file/png_rows.c codecs/lanes/vector.c codecs/paletted/picture.c codecs/samples.c
  codecs/vorbis/paths/vector.c codecs/vorbis/recoded/reading.c mixer/bus.c mixer/resampler.c)
list(TRANSFORM busiest_files PREPEND "${bmspack_SOURCE_DIR}/runtime/")
set_source_files_properties(${busiest_files} TARGET_DIRECTORY bmspack_runtime PROPERTIES
  COMPILE_OPTIONS "-O3;-finline-functions")
