# The parts of Jansson, utf8proc, libmd and zlib that libbmspack-song calls, built as codec_libraries.cmake does.

codec_library(jansson jansson/src jansson/src
  dump.c error.c hashtable.c hashtable_seed.c load.c memory.c strbuffer.c strconv.c utf.c value.c)
set(json_inline inline)
foreach(feature long_long localeconv atomic_builtins sync_builtins)
  set(json_have_${feature} 1)
endforeach()
configure_file("${BMSPACK_CODEC_SOURCES}/jansson/src/jansson_config.h.in" include/jansson_config.h)
file(CONFIGURE OUTPUT include/jansson_private_config.h CONTENT "#define INITIAL_HASHTABLE_ORDER 3\n")
target_include_directories(codec_jansson SYSTEM PUBLIC "${CMAKE_CURRENT_BINARY_DIR}/include")
target_compile_definitions(codec_jansson PRIVATE HAVE_ATOMIC_BUILTINS HAVE_STDINT_H HAVE_UNISTD_H)
# Its tables get a seed that a chart cannot foresee.
if(WIN32)
  target_compile_definitions(codec_jansson PRIVATE USE_WINDOWS_CRYPTOAPI)
elseif(UNIX)
  target_compile_definitions(codec_jansson PRIVATE USE_URANDOM HAVE_CLOSE HAVE_FCNTL_H HAVE_OPEN HAVE_READ)
endif()

codec_library(libutf8proc utf8proc utf8proc utf8proc.c)
target_compile_definitions(codec_libutf8proc PUBLIC UTF8PROC_STATIC)

codec_library(libmd libmd/src libmd/include md5.c sha2.c)
file(CONFIGURE OUTPUT libmd/config.h CONTENT "")
target_include_directories(codec_libmd PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/libmd")

codec_library(zlib zlib zlib adler32.c inffast.c inflate.c inftrees.c zutil.c)
target_compile_definitions(codec_zlib PRIVATE NO_GZIP)
