# The parts of libdeflate, libogg and libFLAC that the runtime calls, as codec_<pkg-config name>. Their own builds take
# minutes, and not all of them can target WebAssembly.

function(codec_library module folder include_folder)
  list(TRANSFORM ARGN PREPEND "${BMSPACK_CODEC_SOURCES}/${folder}/")
  add_library(codec_${module} STATIC ${ARGN})
  target_include_directories(codec_${module} SYSTEM PUBLIC "${BMSPACK_CODEC_SOURCES}/${include_folder}")
  target_compile_options(codec_${module} PRIVATE -w)
  set_target_properties(codec_${module} PROPERTIES C_VISIBILITY_PRESET hidden POSITION_INDEPENDENT_CODE ON)
endfunction()

codec_library(libdeflate libdeflate/lib libdeflate
  adler32.c crc32.c deflate_compress.c deflate_decompress.c utils.c arm/cpu_features.c x86/cpu_features.c)

codec_library(ogg libogg/src libogg/include framing.c)
set(INCLUDE_INTTYPES_H 1)
set(INCLUDE_STDINT_H 1)
set(INCLUDE_SYS_TYPES_H 1)
foreach(bits 16 32 64)
  set(SIZE${bits} int${bits}_t)
  set(USIZE${bits} uint${bits}_t)
endforeach()
configure_file("${BMSPACK_CODEC_SOURCES}/libogg/include/ogg/config_types.h.in" include/ogg/config_types.h)
target_include_directories(codec_ogg SYSTEM PUBLIC "${CMAKE_CURRENT_BINARY_DIR}/include")

codec_library(flac flac/src/libFLAC flac/include
  bitmath.c bitreader.c cpu.c crc.c fixed.c format.c lpc.c md5.c memory.c stream_decoder.c)
target_include_directories(codec_flac PRIVATE "${BMSPACK_CODEC_SOURCES}/flac/src/libFLAC/include")
target_compile_definitions(codec_flac PUBLIC FLAC__NO_DLL PRIVATE
  CPU_IS_BIG_ENDIAN=0 ENABLE_64_BIT_WORDS=1 FLAC__HAS_OGG=0 FLAC__NO_ASM HAVE_BSWAP16 HAVE_BSWAP32 HAVE_FSEEKO
  HAVE_INTTYPES_H HAVE_LROUND=1 HAVE_STDINT_H PACKAGE_VERSION="")
if(WIN32)
  target_sources(codec_flac PRIVATE "${BMSPACK_CODEC_SOURCES}/flac/src/share/win_utf8_io/win_utf8_io.c")
endif()
