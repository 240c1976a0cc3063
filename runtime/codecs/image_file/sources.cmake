find_path(STB_INCLUDE_DIR stb_image.h PATH_SUFFIXES stb REQUIRED)
target_sources(bmspack_runtime PRIVATE
  codecs/image_file.c codecs/image_file/png.c codecs/image_file/png_rows.c codecs/image_file/stb.c)
target_include_directories(bmspack_runtime SYSTEM PRIVATE "${STB_INCLUDE_DIR}")
target_compile_definitions(bmspack_runtime PRIVATE BPK_HAVE_STB_IMAGE)
# stb_image's arithmetic wraps on damaged files, which -fwrapv makes defined.
set_source_files_properties(codecs/image_file/stb.c PROPERTIES COMPILE_OPTIONS
                            "$<$<NOT:$<C_COMPILER_ID:MSVC>>:-fwrapv;-Wno-unused-function>")

# Only libjpeg-turbo has a module of that name whose version lies below 6.
find_package(PkgConfig QUIET)
if(PKG_CONFIG_FOUND)
  pkg_check_modules(LIBJPEG_TURBO QUIET libjpeg>=1.3 libjpeg<6)
endif()
option(BMSPACK_WITH_LIBJPEG_TURBO "Decode JPEG through libjpeg-turbo, which is faster than stb_image"
       ${LIBJPEG_TURBO_FOUND})
if(BMSPACK_WITH_LIBJPEG_TURBO)
  bmspack_link_modules(runtime libjpeg)
  target_sources(bmspack_runtime PRIVATE codecs/image_file/jpeg.c)
  target_compile_definitions(bmspack_runtime PRIVATE BPK_HAVE_LIBJPEG_TURBO)
endif()
