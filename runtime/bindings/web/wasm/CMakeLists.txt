# Adds NAME.wasm, which exports the functions that a TypeScript file of src/ declares.
function(wasm_module name declarations library)
  set(declarations "${CMAKE_CURRENT_SOURCE_DIR}/../src/${declarations}")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${declarations}")
  file(STRINGS "${declarations}" exports REGEX "^  (bpk[a-z0-9_]+|malloc|free)\\(")
  string(REGEX MATCHALL "  [a-z0-9_]+\\(" exports "${exports}")
  list(TRANSFORM exports REPLACE "  (.+)\\(" "_\\1")
  list(JOIN exports "," exports)

  add_executable(${name}_wasm ${ARGN})
  bmspack_configure(${name}_wasm)
  bmspack_use_internals(${name}_wasm)
  set_target_properties(${name}_wasm PROPERTIES OUTPUT_NAME ${name} SUFFIX .wasm)
  target_link_libraries(${name}_wasm PRIVATE ${library})
  target_link_options(${name}_wasm PRIVATE --no-entry -sSTANDALONE_WASM -sWASM_BIGINT -sERROR_ON_UNDEFINED_SYMBOLS=0
    -sWARN_ON_UNDEFINED_SYMBOLS=0 -sALLOW_MEMORY_GROWTH "-sEXPORTED_FUNCTIONS=${exports}")
  # With the stack below the data, an overflow traps and overwrites nothing.
  target_link_options(${name}_wasm PRIVATE LINKER:--stack-first)
endfunction()

wasm_module(bmspack wasm/exports.ts bmspack::runtime clock.c pack.c pieces.c)
target_link_options(bmspack_wasm PRIVATE -sINITIAL_MEMORY=1MB -sTOTAL_STACK=512KB)

set(song "${bmspack_SOURCE_DIR}/packer/song")
wasm_module(song song/service.ts bmspack::song "${song}/open/web_song.c" "${song}/os/web/files.c")
target_link_options(song_wasm PRIVATE -sINITIAL_MEMORY=4MB -sTOTAL_STACK=2MB)
# Emscripten's longjmp() takes its JavaScript. Only lack of memory leads to one, and so that traps.
file(CONFIGURE OUTPUT traps/setjmp.h CONTENT
  "typedef int jmp_buf;\n#define setjmp(place) 0\n#define longjmp(place, value) __builtin_trap()\n")
target_include_directories(bmspack_song PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/traps")

set_target_properties(bmspack_song bmspack_runtime bmspack_chunkspec codec_flac codec_jansson codec_libdeflate
  codec_libmd codec_libutf8proc codec_ogg codec_zlib PROPERTIES POSITION_INDEPENDENT_CODE OFF)

# It is built for size, but for the files through which every sample or pixel passes.
set(busiest_files codecs/image_file/png_rows.c codecs/lanes/vector.c codecs/paletted/picture.c codecs/samples.c
  codecs/vorbis/paths/vector.c codecs/vorbis/recoded/reading.c mixer/bus.c mixer/resampler.c)
list(TRANSFORM busiest_files PREPEND "${bmspack_SOURCE_DIR}/runtime/")
set_source_files_properties(${busiest_files} TARGET_DIRECTORY bmspack_runtime PROPERTIES
  COMPILE_OPTIONS "-O3;-finline-functions")
